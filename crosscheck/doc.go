// Package crosscheck tests package metric against OpenCV, through gocv.
//
// It is a module of its own, so that nobody needs OpenCV to build or test
// regress. The script run, beside this file, installs OpenCV and runs the tests.
package crosscheck
