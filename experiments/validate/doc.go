// Package validate holds what makes a score a claim about unseen data. paired.go has the test of whether one method's
// lead over another is beyond noise, for comparisons, races and the papers' claims alike.
package validate
