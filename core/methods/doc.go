// Package methods is the parent of every method's package, and holds the tests that span several of them.
//
// A classifier accepts any number of classes, of which some may have no training rows, and honours row weights.
package methods
