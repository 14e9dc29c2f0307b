package state

import (
	"cmp"
	"reflect"

	"pare/core/format/recipe"
	"pare/core/table"
)

// Choices are the user's import settings, roles and excluded rows for one table.
type Choices struct {
	Import table.Import `json:"import"`
	View   recipe.View  `json:"view"`
	// PositiveClass is "" unless the user chose one.
	PositiveClass string `json:"positiveClass,omitempty"`
}

// HasView reports whether any role is overridden, any row excluded or any step of preparation or the positive class set.
func (c Choices) HasView() bool {
	return len(c.View.Roles)+len(c.View.Exclude)+c.View.CountSteps() > 0 || c.PositiveClass != ""
}

// IsDefault reports whether the user has chosen nothing.
func (c Choices) IsDefault() bool { return !c.HasView() && reflect.ValueOf(c.Import).IsZero() }

// TabStorage keeps JSON values across a reload of the tab, if the user allows storage.
type TabStorage interface {
	SaveTabState(key string, value any)
	// LoadTabState decodes the value saved under key into target, and reports whether there was one.
	LoadTabState(key string, target any) bool
}

// ChoiceStore remembers the choices for each sheet of each table, which it identifies by
// the hash of its files. A file without sheets has the one sheet "".
type ChoiceStore struct {
	storage TabStorage
	files   map[string]*fileChoices
}

type fileChoices struct {
	LatestSheet string `json:"latestSheet"`
	// DefaultSheet is the sheet that is read when the import settings name none.
	DefaultSheet string             `json:"defaultSheet"`
	Sheets       map[string]Choices `json:"sheets"`
}

const choicesKeyPrefix = "choices:"

// NewChoiceStore returns a store that keeps choices in memory and in storage.
func NewChoiceStore(storage TabStorage) *ChoiceStore {
	return &ChoiceStore{storage, map[string]*fileChoices{}}
}

func (s *ChoiceStore) loadFile(hash string) *fileChoices {
	if s.files[hash] == nil {
		file := new(fileChoices)
		if !s.storage.LoadTabState(choicesKeyPrefix+hash, file) || file.Sheets == nil {
			file = &fileChoices{Sheets: map[string]Choices{}}
		}
		s.files[hash] = file
	}
	return s.files[hash]
}

// RecordChoices remembers the choices with which a sheet is now open. It stores
// nothing for a table about which the user has never made a choice.
func (s *ChoiceStore) RecordChoices(hash, sheet string, choices Choices) {
	file := s.loadFile(hash)
	if file.LatestSheet = sheet; choices.Import.Sheet == "" {
		file.DefaultSheet = sheet
	}
	if !choices.IsDefault() || len(file.Sheets) > 0 {
		file.Sheets[sheet] = choices
		s.storage.SaveTabState(choicesKeyPrefix+hash, file)
	}
}

// FindLatestChoices returns the choices that were last recorded for any sheet of the table.
func (s *ChoiceStore) FindLatestChoices(hash string) Choices {
	file := s.loadFile(hash)
	return file.Sheets[file.LatestSheet]
}

// FindSheetChoices returns the choices for the sheet that requested.Sheet names, or for the
// default sheet if that is "". Of requested it keeps only the sheet and the label file's settings.
func (s *ChoiceStore) FindSheetChoices(hash string, requested table.Import) Choices {
	file := s.loadFile(hash)
	choices := file.Sheets[cmp.Or(requested.Sheet, file.DefaultSheet)]
	choices.Import.Sheet, choices.Import.Labels = requested.Sheet, requested.Labels
	return choices
}
