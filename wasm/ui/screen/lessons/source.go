//go:build js && wasm

package lessons

import (
	"strings"

	"pare/core/example"
	"pare/core/format/manifest"
	"pare/core/lesson"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

// lessonData is the table that a lesson names, before it is read.
type lessonData struct {
	source        workspace.Source
	title, credit string
	// warning, if not empty, describes the size of a large example.
	warning string
	// areFilesOffline says that this browser has a copy of each file that the host adds for the lesson.
	areFilesOffline bool
}

// hostedCodePrefix precedes the id of a hosted entry in the route of its lesson file.
const hostedCodePrefix = "hosted/"

// openLesson returns the lesson at the route "#/lesson/CODE", and its table. It blocks while hosted files load.
func openLesson(s *session.Session, code string) (l *lesson.Lesson, isBuiltIn bool, data lessonData, err error) {
	if id, isHosted := strings.CutPrefix(code, hostedCodePrefix); isHosted {
		hosted, err := s.LoadHostedExample(strings.TrimRight(id, "/.,;)"))
		if err == nil {
			l, err = lesson.ParseFile(hosted.Entry, hosted.LessonJSON, hosted.Recipe)
		}
		if err != nil {
			return nil, false, data, err
		}
		return l, false, newHostedData(hosted), nil
	}
	if l, isBuiltIn, err = lesson.OpenLink(code); err == nil {
		data, err = findLessonData(s, l)
	}
	if err != nil {
		return nil, false, data, err
	}
	return l, isBuiltIn, data, nil
}

// findLessonData returns the table of l, which must be valid. It blocks while hosted files load.
func findLessonData(s *session.Session, l *lesson.Lesson) (lessonData, error) {
	if l.Hosted != "" {
		hosted, err := s.LoadHostedExample(l.Hosted)
		if err != nil {
			return lessonData{}, err
		}
		return newHostedData(hosted), nil
	}
	e, _ := example.FindByID(l.Example) // ValidateLesson has found it
	data := lessonData{source: workspace.Source{Example: e.ID}, title: e.Title, credit: e.Credit, areFilesOffline: true}
	if e.IsLarge {
		data.warning = e.Description
	}
	return data, nil
}

func newHostedData(hosted *session.HostedExample) lessonData {
	return lessonData{
		source: hosted.Source, title: hosted.Title, credit: hosted.Credit,
		areFilesOffline: workspace.HasOfflineCopies(append(hosted.ListPaths(), manifest.FileName)),
	}
}
