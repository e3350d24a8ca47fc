package views

import (
	"cmp"
	"context"
	"slices"

	"github.com/a-h/templ"
)

// FromField is the hidden field that names the page that a form stands on.
const FromField = "from"

// field describes one control of a form.
type field struct {
	name, label string
	value       string
	hint        string
	placeholder string
	// kind is an input's type; text by default.
	kind       string
	isRequired bool
	// isBare leaves the label to screen readers.
	isBare bool
	attrs  templ.Attributes
}

type option struct {
	value, label string
	// hint explains a radio button or a checkbox.
	hint string
}

// inPlace adds to attrs what makes htmx post a form, once however often it is submitted.
func inPlace(action, class string, attrs templ.Attributes) templ.Attributes {
	attrs["class"], attrs["hx-post"], attrs["hx-sync"] = class, action, "drop"
	return attrs
}

type refusedKey struct{}

// insideForm lets the controls of the form with this action find what was
// typed into them, if it was this form that came back refused.
func insideForm(ctx context.Context, action string) context.Context {
	if refusal := pageOf(ctx).Refusal; refusal != nil && refusal.Action == action {
		return context.WithValue(ctx, refusedKey{}, refusal)
	}
	return ctx
}

func refused(ctx context.Context) *Refusal {
	refusal, _ := ctx.Value(refusedKey{}).(*Refusal)
	return refusal
}

// wasRefused tells a disclosure to stay open around the form with this action.
func wasRefused(ctx context.Context, action string) bool {
	return refused(insideForm(ctx, action)) != nil
}

func (f field) shown(ctx context.Context) string {
	if refusal := refused(ctx); refusal != nil && refusal.Typed.Has(f.name) {
		return refusal.Typed.Get(f.name)
	}
	return f.value
}

func isTicked(ctx context.Context, name, value string, saved bool) bool {
	if refusal := refused(ctx); refusal != nil {
		return slices.Contains(refusal.Typed[name], value)
	}
	return saved
}

func (f field) inputType() string { return cmp.Or(f.kind, "text") }

func (f field) control(ctx context.Context) templ.Attributes {
	attrs := templ.Attributes{"name": f.name, "required": f.isRequired}
	if f.placeholder != "" {
		attrs["placeholder"] = f.placeholder
	}
	if refusal := refused(ctx); refusal != nil && refusal.Field == f.name {
		attrs["aria-invalid"], attrs["autofocus"] = "true", true
	}
	return attrs
}
