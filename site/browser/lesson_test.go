package browser

import (
	"html"
	"strings"
	"testing"
)

func TestAClassDoesALessonFromALinkOffline(t *testing.T) {
	const question = `Why is <img src=x onerror=alert(1)> only text?`
	teacher := OpenPage(t, "")
	teacher.ClickElement("#example-wine")
	// A lesson shows the whole verdict, and the result page folds its details.
	const readVerdict = `[...document.querySelectorAll("#verdict > p, #verdict-details li")].map((e) => e.textContent).sort().join("\n")`
	teacher.WaitForElement("#verdict")
	numbers := teacher.GetText("[data-table=variants] tbody")
	verdict := EvaluateScript[string](teacher, readVerdict)
	teacher.OpenResultTab("export")
	teacher.ClickLabel("Make a lesson link")
	teacher.SetFieldValue("#lesson-title", "Week 3: wines")
	teacher.SetFieldValue("#lesson-introduction", "Read <b>this</b> first.")
	teacher.SetFieldValue("#lesson-questions", "Which variant wins?\n\n"+question)
	teacher.AssertAccessible()
	teacher.ClickLabel("Try it as a student")
	teacher.WaitForText(question)
	fragment := EvaluateScript[string](teacher, "location.hash")

	p := New(t)
	p.SetViewport(1366, 768)
	p.NavigateTo(fragment)
	p.WaitForText("Read <b>this</b> first.")
	p.GoOffline()
	p.ReloadPage()
	p.ClickElement("#lesson-run")
	p.WaitForElement("#verdict")
	if actual := p.GetText("[data-table=variants] tbody"); actual != numbers {
		t.Errorf("the student has\n%q\nand the teacher\n%q", actual, numbers)
	}
	if actual := EvaluateScript[string](p, readVerdict); actual != verdict {
		t.Errorf("the student's verdict is\n%s\nand the teacher's\n%s", actual, verdict)
	}
	waitForPlot(p, ".plot")
	if EvaluateScript[bool](p, "document.documentElement.scrollWidth > innerWidth || document.querySelector('#hand-in').getBoundingClientRect().bottom > innerHeight") {
		t.Error("the lesson does not fit the screen")
	}
	p.ClickLabel("Change the settings")
	p.SetFieldValue("#setting-keep", "2")
	p.ClickElement("#lesson-rerun")
	p.WaitForText("Your runs")
	if !strings.Contains(p.GetText("#verdict"), "2 of your 13 columns") {
		t.Errorf("with two columns the verdict is %s", p.GetText("#verdict"))
	}
	p.SetFieldValue("#answer-1", "Min-max,\nby a <long> way")
	p.ClickElement("#hand-in")
	p.WaitForText("Type your name first.")
	p.SetFieldValue("#student-name", "Ada Ø")
	p.AssertAccessible()

	p.ReloadPage()
	p.WaitForText("Your runs")
	name, page := p.CaptureDownload(func() { p.ClickElement("#hand-in") })
	for _, expected := range []string{"Ada Ø", "Min-max,\nby a &lt;long&gt; way", html.EscapeString(question), "Not answered.", "keep = 2", "2 of your 13 columns", "<svg"} {
		if name != "ada-ø-week-3-wines.html" || !strings.Contains(page, expected) {
			t.Errorf("%s lacks %q", name, expected)
		}
	}

	p.ClickLabel("erase your work")
	p.ClickElement("#erase")
	p.ClickLabel("Erase for good")
	p.WaitForText("Erased.")
	if remaining := EvaluateScript[string](p, "JSON.stringify([{...sessionStorage}, {...localStorage}])"); remaining != "[{},{}]" {
		t.Errorf("Erase left %s", remaining)
	}
	p.NavigateTo(fragment)
	p.WaitForElement("#lesson-run")
	if fieldValues := EvaluateScript[string](p, `document.querySelector("#answer-1").value + document.querySelector("#student-name").value`); fieldValues != "" {
		t.Errorf("the next student finds %q", fieldValues)
	}
}

func TestReadyLessonsOpenAndDamagedLinksSayWhy(t *testing.T) {
	p := OpenPage(t, "#/lesson/1.eyJ0aXRsZSI6IjxzY3JpcHQ")
	p.WaitForText("cut short or damaged")
	p.ClickLabel("See the ready lessons")
	p.WaitForText("Make your own")
	p.AssertAccessible()
	p.ClickLabel("How leakage fools you")
	p.ClickElement("#lesson-run")
	p.WaitForText("Nothing beats the baseline")
	p.WaitForText("Leakage meter")
	p.NavigateTo("#/explore")
	p.WaitForText("Open a table first") // a lesson keeps its example to itself
	p.AssertAccessible()
}

func TestALessonLinkCannotBeMadeFromTheUsersFile(t *testing.T) {
	p := openExploreWithOutlier(t)
	p.NavigateTo("#/study/compare-clusters")
	p.ClickElement("#run")
	p.OpenResultTab("export")
	p.WaitForNoText("Make a lesson link")
	p.NavigateTo(strings.Replace(EvaluateScript[string](p, "location.hash"), "#/run/", "#/make-lesson/", 1))
	p.WaitForText("never carries your data")
	p.WaitForNoText("Copy the link")
}
