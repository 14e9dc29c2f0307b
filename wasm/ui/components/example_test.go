package components_test

import (
	"fmt"

	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

func ExampleRenderButton() {
	page := on.RenderPage(components.RenderButton("x < 1", on.HandleClick(func() { fmt.Println("clicked") })))
	fmt.Println(page.HTML())
	page.Handlers[0](nil)
	// Output:
	// <button type="button" class="button" data-on-click="0">x &lt; 1</button>
	// clicked
}
