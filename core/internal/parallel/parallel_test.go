package parallel

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
)

func numbers(n int) (list []int) {
	for i := range n {
		list = append(list, i)
	}
	return list
}

func TestEachElementIsWorkedOnOnce(t *testing.T) {
	for n := range 40 {
		visits := make([]atomic.Int32, n)
		err := EachInterleaved(numbers(n), func(i int) error { visits[i].Add(1); return nil })
		for i := range visits {
			if err != nil || visits[i].Load() != 1 {
				t.Fatalf("of %d, element %d was worked on %d times: %v", n, i, visits[i].Load(), err)
			}
		}
	}
}

func TestMapKeepsTheOrderAndReportsTheEarliestError(t *testing.T) {
	got, err := Map(numbers(100), func(i int) (int, error) { return i, nil })
	if err != nil || !slices.Equal(got, numbers(100)) {
		t.Errorf("got %v, %v", got, err)
	}
	err = Each(numbers(100), func(i int) error {
		if i >= 7 {
			return fmt.Errorf("at %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "at 7" {
		t.Errorf("got the error %v", err)
	}
}
