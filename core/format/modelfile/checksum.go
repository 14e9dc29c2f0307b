package modelfile

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// hasChecksum reports whether a model file's text has that checksum. Reformatting the text does not change the result.
func hasChecksum(text []byte, checksum string) bool {
	members, steps, err := parseOutline(text)
	if err != nil {
		return false
	}
	if computeChecksum(members, steps) == checksum {
		return true
	}
	members["inputs"] = canonicalizeJSON(members["inputs"])
	return computeChecksum(members, steps) == checksum
}

// parseOutline returns the members of a model file but "checksum" and "steps", and its steps without their fitted
// models, which can be large. All but the member "inputs" are in canonical form.
func parseOutline(text []byte) (members map[string]json.RawMessage, steps json.RawMessage, err error) {
	var stepMembers []map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil {
		return nil, nil, err
	}
	if err := json.Unmarshal(members["steps"], &stepMembers); err != nil {
		return nil, nil, err
	}
	for _, step := range stepMembers {
		delete(step, "model")
	}
	delete(members, "checksum")
	delete(members, "steps")
	for key, value := range members {
		if key != "inputs" {
			members[key] = canonicalizeJSON(value)
		}
	}
	steps, err = json.Marshal(stepMembers)
	return members, canonicalizeJSON(steps), err
}

// canonicalizeJSON encodes text afresh, with sorted keys and no spaces. Invalid text becomes null.
func canonicalizeJSON(text []byte) []byte {
	var decoded any
	if json.Unmarshal(text, &decoded) != nil {
		decoded = nil
	}
	canonical, _ := json.Marshal(decoded) // decoded JSON always encodes
	return canonical
}

// computeChecksum returns the SHA-256 of the JSON array [members, steps], with sorted keys.
func computeChecksum(members map[string]json.RawMessage, steps json.RawMessage) string {
	hash, prefix := sha256.New(), "[{"
	for _, key := range slices.Sorted(maps.Keys(members)) {
		quotedKey, _ := json.Marshal(key)
		_, _ = fmt.Fprintf(hash, "%s%s:", prefix, quotedKey) // a hash never fails to write
		hash.Write(members[key])
		prefix = ","
	}
	_, _ = fmt.Fprintf(hash, "},%s]", steps)
	return hex.EncodeToString(hash.Sum(nil))
}
