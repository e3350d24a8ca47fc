package handlers

import (
	"errors"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/guard"
	"belay/internal/profiles"
	"belay/views"
)

func (s *Server) profileRoutes(r routes) {
	group := r.org.Group("/profiles")
	group.Get("/", s.inOrg(s.profilesPage))
	group.Get("/new", s.inOrg(s.newProfilePage))
	group.Post("/new", s.inOrg(s.addProfile))
	group.Post("/try", s.inOrg(tryDraft))
	group.Get("/:key", s.inOrg(s.profilePage))
	group.Post("/:key", s.inOrg(s.editProfile))
	group.Post("/:key/delete", s.inOrg(s.deleteProfile))
}

func profileDraft(c *fiber.Ctx) profiles.Draft {
	form := formOf(c)
	draft := profiles.Draft{
		Name: form.Get("name"), Level: guard.Level(form.Get("level")), AskEveryTool: form.Get("ask_every_tool") != "",
		PrivateAddresses: guard.Verdict(form.Get("private_addresses")),
	}
	for _, list := range profiles.Lists {
		draft.Lists = append(draft.Lists, profiles.TypedList{List: list, Text: form.Get(list.Field)})
	}
	return draft
}

// postedEditor is the editor as the person left it.
func postedEditor(c *fiber.Ctx, in access.OrgScope) views.ProfileEditor {
	draft := profileDraft(c)
	return views.ProfileEditor{In: in, Draft: draft, Version: versionOf(c), Trial: draft.Try(formOf(c).Get("command"))}
}

func (s *Server) profilesPage(c *fiber.Ctx, in access.OrgScope) error {
	all, err := s.Profiles.List(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.Profiles(in, all))
}

func (s *Server) newProfilePage(c *fiber.Ctx, in access.OrgScope) error {
	// A refused form comes back whatever the plan, or what was typed would be lost.
	isComingBack := in.IsAdmin() && c.Locals(refusalKey{}) != nil
	if err := profiles.MayCreate(in); err != nil && !isComingBack {
		return err
	}
	draft := profiles.DraftOf(guard.BuiltIn(guard.Level(c.Query("base"))))
	draft.Name = ""
	return s.render(c, views.EditProfile(views.ProfileEditor{In: in, Draft: draft}))
}

func (s *Server) addProfile(c *fiber.Ctx, in access.OrgScope) error {
	if formOf(c).Get(views.StepField) == views.KeepEditing && in.IsAdmin() {
		return s.render(c, views.EditProfile(postedEditor(c, in)))
	}
	if err := s.Profiles.Create(c.UserContext(), in, profileDraft(c)); err != nil {
		return err
	}
	return s.goTo(c, in.Path("profiles"), "The profile is saved. Choose it on a project's Trust page.")
}

func tryDraft(c *fiber.Ctx, in access.OrgScope) error {
	if err := in.RequireAdmin("change profiles"); err != nil {
		return err
	}
	return showTrial(c, postedEditor(c, in).Trial)
}

func (s *Server) profilePage(c *fiber.Ctx, in access.OrgScope) error {
	saved, err := s.Profiles.Find(c.UserContext(), in, c.Params("key"))
	if err != nil {
		return err
	}
	if !saved.IsCustom() || !in.IsAdmin() {
		return s.render(c, views.Profile(in, saved.Profile))
	}
	return s.render(c, views.EditProfile(views.ProfileEditor{In: in, Saved: saved, Draft: profiles.DraftOf(saved.Profile.Profile), Version: saved.Version}))
}

// editProfile takes the editor's form and the review's, which carries the same fields.
func (s *Server) editProfile(c *fiber.Ctx, in access.OrgScope) (err error) {
	if err := in.RequireAdmin("change profiles"); err != nil {
		return err
	}
	ctx, editor, step := c.UserContext(), postedEditor(c, in), formOf(c).Get(views.StepField)
	editor.Saved, err = s.Profiles.Find(ctx, in, c.Params("key"))
	switch {
	case errors.Is(err, profiles.ErrNoProfile):
		editor.WasDeleted = true
		return s.renderAs(c.Status(fiber.StatusNotFound), in.Path("profiles", "new"), views.EditProfile(editor))
	case err != nil:
		return err
	case step == views.KeepEditing:
		return s.render(c, views.EditProfile(editor))
	}
	edit := profiles.Edit{Key: editor.Saved.Key(), Version: editor.Version, Draft: editor.Draft}
	if step != views.Confirm {
		review, err := s.Profiles.ReviewEdit(ctx, in, edit)
		if err != nil {
			return err
		}
		if len(review.Projects) > 0 && len(review.Changes) > 0 {
			return s.render(c, views.ReviewEdit(editor, review))
		}
	}
	if err := s.Profiles.Save(ctx, in, edit); err != nil {
		return err
	}
	return s.goTo(c, in.Path("profiles"), "The profile is saved.")
}

func (s *Server) deleteProfile(c *fiber.Ctx, in access.OrgScope) error {
	if err := s.Profiles.Delete(c.UserContext(), in, c.Params("key")); err != nil {
		return err
	}
	return s.goTo(c, in.Path("profiles"), "The profile is deleted.")
}
