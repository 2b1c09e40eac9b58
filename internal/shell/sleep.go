package shell

import (
	"strconv"
	"time"
)

// Sleeps returns how long the script waits in sleep commands.
func (s *Script) Sleeps() time.Duration {
	var total time.Duration
	for _, command := range s.Commands {
		if command.Name() != "sleep" || command.Background {
			continue
		}
		for _, amount := range command.Args[1:] {
			total += sleepAmount(amount.text)
		}
	}
	return total
}

// sleepAmount reads "30", "0.5" or "2m". What cannot be read counts as no time.
func sleepAmount(amount string) time.Duration {
	_, err := strconv.ParseFloat(amount, 64)
	if err == nil {
		amount += "s"
	}
	duration, _ := time.ParseDuration(amount)
	return max(duration, 0)
}
