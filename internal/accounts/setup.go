package accounts

import (
	"cmp"
	"context"
	"crypto/subtle"
	"strings"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/guard"
	"belay/internal/input"
	"belay/internal/secret"
)

const setupLinkLife = 24 * time.Hour

// ErrLinkGone answers a sign-in link that does not work.
var ErrLinkGone = api.Errorf(api.NotFound, "This sign-in link was used already, or has expired.")

var errWelcomeGone = api.Errorf(api.NotFound,
	"This set-up link no longer works. If nobody has an account yet, the server prints a new one at each start.")

// Founding names a first person, their organisation and its first project.
type Founding struct {
	Name         string
	Email        string
	Organisation string
	Project      string
	Level        guard.Level
}

func (f Founding) clean() (Founding, error) {
	var form input.Form
	clean := Founding{
		Name:         form.Line("name", f.Name, maxName),
		Email:        form.Email("email", f.Email),
		Organisation: form.Line("organisation", f.Organisation, maxName),
		Project:      form.Line("project", f.Project, maxName),
		Level:        input.Choice(&form, "level", f.Level, guard.Standard, levels),
	}
	return clean, form.Err
}

// WelcomeLink returns the one-time link for the first person, or nothing once
// somebody has an account. Call it before serving.
func (s *Service) WelcomeLink(ctx context.Context) (string, error) {
	if taken, err := s.Store.AnyUser(ctx); taken || err != nil {
		return "", err
	}
	var text string
	text, s.welcomeHash = secret.New("")
	return s.URL + "/welcome/" + text, nil
}

// CheckWelcome fails unless the first-run link with this secret still works.
func (s *Service) CheckWelcome(ctx context.Context, linkSecret string) error {
	return s.checkWelcome(ctx, s.Store.Queries, linkSecret)
}

func (s *Service) checkWelcome(ctx context.Context, q *db.Queries, linkSecret string) error {
	taken, err := q.AnyUser(ctx)
	if err == nil && (taken || subtle.ConstantTimeCompare(secret.Hash(linkSecret), s.welcomeHash) != 1) {
		return errWelcomeGone
	}
	return err
}

// Welcome spends the first-run link. It returns the new project and a session's secret.
func (s *Service) Welcome(ctx context.Context, linkSecret string, founding Founding, browser Browser) (in access.Scope, session string, err error) {
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		if err := s.checkWelcome(ctx, tx.Queries, linkSecret); err != nil {
			return err
		}
		if in, err = s.establish(ctx, tx, founding); err != nil {
			return err
		}
		session, err = s.StartSession(ctx, tx, in.User, browser)
		return err
	})
	return in, session, err
}

// SetupResult is what `belay setup` prints.
type SetupResult struct {
	SignInURL  string `json:"sign_in_url"`
	ProjectURL string `json:"project_url"`
	AgentToken string `json:"agent_token"`
	APIToken   string `json:"api_token"`
}

// Setup makes the owner, organisation and project where they are missing, and
// one more agent. It is for the operator, who has the database file anyway.
func (s *Service) Setup(ctx context.Context, founding Founding) (result SetupResult, err error) {
	var form input.Form
	email, project := form.Email("email", founding.Email), form.Line("project", founding.Project, maxName)
	if form.Err != nil {
		return result, form.Err
	}
	founding.Name, founding.Organisation = cmp.Or(founding.Name, usableName("", email)), cmp.Or(founding.Organisation, project)
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		in, err := s.establish(ctx, tx, founding)
		if err != nil {
			return err
		}
		draft, err := suggestAgent(ctx, tx.Queries, in)
		if err != nil {
			return err
		}
		issued, err := s.addAgent(ctx, tx, in, draft)
		if err != nil {
			return err
		}
		result.AgentToken = issued.Token
		if result.APIToken, err = issuePersonalToken(ctx, tx, in, "belay setup"); err != nil {
			return err
		}
		link, hash := secret.New("")
		result.SignInURL, result.ProjectURL = s.URL+"/signin/setup/"+link, s.URL+in.Path()
		return tx.CreateSetupLink(ctx, hash, in.User, tx.Now.Plus(setupLinkLife))
	})
	return result, err
}

// SetupLinkOwner returns whom a link that Setup made signs in, without spending it.
func (s *Service) SetupLinkOwner(ctx context.Context, linkSecret string) (db.User, error) {
	return s.setupLinkOwner(ctx, s.Store.Queries, linkSecret)
}

func (s *Service) setupLinkOwner(ctx context.Context, q *db.Queries, linkSecret string) (db.User, error) {
	user, err := q.UserBySetupLink(ctx, secret.Hash(linkSecret), s.Store.Now())
	if db.IsMissing(err) {
		return user, ErrLinkGone
	}
	return user, err
}

// SignInBySetupLink spends a link that Setup made, and returns a session's secret.
func (s *Service) SignInBySetupLink(ctx context.Context, linkSecret string, browser Browser) (session string, err error) {
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		user, err := s.setupLinkOwner(ctx, tx.Queries, linkSecret)
		if err != nil {
			return err
		}
		if err := tx.DeleteSetupLink(ctx, secret.Hash(linkSecret)); err != nil {
			return err
		}
		session, err = s.StartSession(ctx, tx, user.ID, browser)
		return err
	})
	return session, err
}

// establish makes whichever of the person, organisation and project is missing.
func (s *Service) establish(ctx context.Context, tx *db.Tx, founding Founding) (access.Scope, error) {
	founding, err := founding.clean()
	if err != nil {
		return access.Scope{}, err
	}
	user, err := s.Prove(ctx, tx, founding.Email, founding.Name)
	if err != nil {
		return access.Scope{}, err
	}
	person := access.Person(user)
	org, err := tx.FirstOwnedOrg(ctx, user.ID)
	if db.IsMissing(err) {
		org, err = createOrg(ctx, tx, person, founding.Organisation)
	}
	if err != nil {
		return access.Scope{}, err
	}
	projects, err := tx.OrgProjects(ctx, org.ID)
	if err != nil {
		return access.Scope{}, err
	}
	for _, project := range projects {
		if strings.EqualFold(project.Name, founding.Project) {
			return access.Open(ctx, tx.Queries, person, project.ID)
		}
	}
	return createProject(ctx, tx, person, org.ID, founding.Project, founding.Level)
}
