package example

import (
	"math/rand/v2"
	"strings"

	"pare/core/estimator"
	"pare/core/table"
)

var (
	topics     = []string{"billing", "delivery", "account"}
	topicWords = []string{
		"invoice charged refund payment card receipt price discount bank amount overdue balance subscription coupon tax fee " +
			"statement credit debit instalment currency renewal quote deposit transfer voucher",
		"parcel courier tracking arrived delayed address shipping package damaged box driver depot doorstep customs postcode van " +
			"signature pallet dispatch warehouse neighbour route crate label collection freight",
		"password login locked reset username email code verify profile security browser session token expired phone settings " +
			"register permission backup privacy device link notification avatar recovery suspended",
	}
	commonWords = "hello please help order problem today yesterday thanks still again week need wrong check tried number " +
		"customer message soon question waiting morning support team issue urgent month possible update called answer " +
		"website service sorry friday monday evening office manager colleague reply details reference attached screenshot " +
		"company regards second third earlier finally quickly simple strange unhappy grateful weekend holiday"
	syllables = "zo ka mi lu ver tan qui dor pex nal"
	stopWords = "the my a is was and to it for with but I have not"
)

// simulateTickets samples each message's words mostly from a shared vocabulary, some from its own topic and a few
// from a random topic.
func simulateTickets() *table.Table {
	const rowCount = 900
	rng := estimator.NewRand(1, "tickets")
	texts, labels := make([]string, rowCount), make([]float64, rowCount)
	for i := range texts {
		topic := rng.IntN(len(topics))
		words := make([]string, 10+rng.IntN(14))
		for k := range words {
			switch fraction := rng.Float64(); {
			case fraction < 0.25:
				words[k] = sampleWord(topicWords[topic], rng)
			case fraction < 0.29:
				words[k] = sampleWord(topicWords[rng.IntN(len(topics))], rng)
			case fraction < 0.35:
				words[k] = sampleWord(syllables, rng) + sampleWord(syllables, rng) + sampleWord(syllables, rng) // a product's name
			case fraction < 0.65:
				words[k] = sampleWord(commonWords, rng)
			default:
				words[k] = sampleWord(stopWords, rng)
			}
		}
		texts[i], labels[i] = strings.Join(words, " "), float64(topic)
	}
	message := table.Column{Name: "message", Kind: table.Text, Role: table.Feature, Text: texts}
	return &table.Table{RowCount: rowCount, Columns: []table.Column{message, newOutcomeColumn("topic", topics, labels)}}
}

// sampleWord samples from a space-separated vocabulary with decreasing probability, approximating Zipf's law.
func sampleWord(vocabulary string, rng *rand.Rand) string {
	words := strings.Fields(vocabulary)
	return words[rng.IntN(1+rng.IntN(len(words)))]
}
