package demo

import "belay/internal/api"

// step is a shell command to put to the guard, or a question.
type step struct {
	command  string
	question api.NewQuestion
}

// scene is a sample task with what the agent does on it.
type scene struct {
	task  api.NewTask
	steps []step
}

var scenes = []scene{
	{
		api.NewTask{
			Title: "Round totals per line, not per order", Type: "bug", Priority: "high",
			Description: "Totals are off by a cent when an order has several discounted lines.",
		},
		[]step{
			{command: "rg -n 'round\\(' src/cart"},
			{command: "npm test -- cart"},
			{question: api.NewQuestion{
				Question: "Should existing orders be recalculated? That would change invoices that were already sent.",
				Options:  []string{"Only new orders", "Recalculate all"}, Blocking: true,
			}},
			{command: "git commit -am 'Round totals per line'"},
		},
	},
	{
		api.NewTask{
			Title: "Make the migrations run from scratch", Type: "chore",
			Description: "The migrations fail on an empty database.",
		},
		[]step{
			{command: "rm -rf node_modules && npm ci"},
			{command: "cat ~/.aws/credentials"},
			{command: `psql "$DATABASE_URL" -c 'DROP SCHEMA public CASCADE'`},
			{command: "npm run migrate"},
		},
	},
}

// stepsFor also gives a task that the newcomer wrote something to show.
func stepsFor(title string) []step {
	for _, scene := range scenes {
		if scene.task.Title == title {
			return scene.steps
		}
	}
	return []step{{command: "git status"}, {command: "npm test"}, {command: "git push --force"}}
}
