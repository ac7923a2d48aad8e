// Package shared holds the small helpers and predicates that the operators have in common.
// The larger pieces are the packages apply, bootstrap, status and operatortest below it.
package shared
