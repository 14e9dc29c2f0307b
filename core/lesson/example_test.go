package lesson_test

import (
	"fmt"
	"log"

	"pare/core/format/recipe"
	"pare/core/lesson"
)

// A lesson round-trips through the fragment of a link.
func Example() {
	code, err := (&lesson.Lesson{Title: "Three species", Example: "iris", Recipe: recipe.New("compare")}).EncodeLink()
	if err != nil {
		log.Fatal(err)
	}
	opened, isBuiltIn, err := lesson.OpenLink(code)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(opened.Title, opened.Recipe.Study, isBuiltIn)
	// Output: Three species compare false
}
