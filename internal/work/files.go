package work

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/secret"
)

// MaxFileBytes bounds one upload.
const MaxFileBytes = 25 << 20

// AttachmentField is the field that the feed names for an attachment.
const AttachmentField = "attachment"

const ticketPurpose = "download"

var errNoFile = api.Errorf(api.NotFound, "There is no such file.")

// Upload is a file with its content.
type Upload struct {
	Name    string
	Content []byte
}

// saveUploads stores files for the task, question or document named in holder.
func (op operation) saveUploads(holder db.CreateFileParams, uploads []Upload) error {
	if len(uploads) > 0 && !op.InPerson() {
		return api.Errorf(api.Forbidden, "Only people can upload files.")
	}
	for _, upload := range uploads {
		var form input.Form
		holder.Name = cmp.Or(form.OptionalLine("file_name", path.Base(strings.ReplaceAll(upload.Name, `\`, "/")), maxLine), "file")
		if form.Err != nil {
			return form.Err
		}
		if len(upload.Content) > MaxFileBytes {
			return api.Errorf(api.TooLarge, "%s is larger than %d MB.", holder.Name, MaxFileBytes>>20)
		}
		holder.ProjectID, holder.Size, holder.CreatedAt = op.Project.ID, int64(len(upload.Content)), op.tx.Now
		id, err := op.tx.CreateFile(op.ctx, holder)
		if err != nil {
			return err
		}
		if err := op.tx.SetFileContent(op.ctx, id, upload.Content); err != nil {
			return err
		}
		if holder.TaskID == 0 {
			continue
		}
		if err := op.record(holder.TaskID, feed.Entry{Kind: feed.Edited, Field: AttachmentField, New: holder.Name}); err != nil {
			return err
		}
	}
	return nil
}

// Attach adds files to a task.
func (s *Service) Attach(ctx context.Context, in access.Scope, key string, uploads []Upload) error {
	if len(uploads) == 0 {
		return api.Invalidf("files", "Choose a file to attach.")
	}
	return s.writeTask(ctx, in, key, func(op operation, task db.Task) error {
		return op.saveUploads(db.CreateFileParams{TaskID: task.ID}, uploads)
	})
}

// Detach deletes one of a task's attachments.
func (s *Service) Detach(ctx context.Context, in access.Scope, key string, file db.ID) error {
	return s.writeTask(ctx, in, key, func(op operation, task db.Task) error {
		name, err := op.tx.DeleteTaskFile(ctx, task.ID, file)
		if db.IsMissing(err) {
			return errNoFile
		} else if err != nil {
			return err
		}
		return op.record(task.ID, feed.Entry{Kind: feed.Edited, Field: AttachmentField, Old: name})
	})
}

// Download returns one of the project's files.
func (s *Service) Download(ctx context.Context, in access.Scope, id db.ID) (Upload, error) {
	return s.download(ctx, id, func(file db.File) bool { return file.ProjectID == in.Project.ID })
}

// DownloadByLink returns the file that a short-lived link's ticket is for.
func (s *Service) DownloadByLink(ctx context.Context, ticket string) (Upload, error) {
	key, err := s.Store.LinkKey(ctx)
	if err != nil {
		return Upload{}, err
	}
	var id, expiry int64
	subject, isGenuine := secret.Verify(key, ticketPurpose, ticket)
	if _, err := fmt.Sscanf(subject, "%d-%d", &id, &expiry); err != nil || !isGenuine {
		return Upload{}, errNoFile
	}
	if s.Store.Now().Unix() >= expiry {
		return Upload{}, api.Errorf(api.NotFound, "This link has expired. Read the task again (get_task) for a new one.")
	}
	return s.download(ctx, db.ID(id), func(db.File) bool { return true })
}

func (s *Service) download(ctx context.Context, id db.ID, isAllowed func(db.File) bool) (Upload, error) {
	file, err := s.Store.FileByID(ctx, id)
	if db.IsMissing(err) || (err == nil && !isAllowed(file)) {
		return Upload{}, errNoFile
	} else if err != nil {
		return Upload{}, err
	}
	content, err := s.Store.FileContent(ctx, id)
	return Upload{Name: file.Name, Content: content}, err
}

// linked gives each file a short-lived link. The link has no character that a
// shell would act on, since an agent will paste it after curl.
func (s *Service) linked(ctx context.Context, files ...db.File) ([]api.File, error) {
	if len(files) == 0 {
		return nil, nil
	}
	key, err := s.Store.LinkKey(ctx)
	expiry := s.Store.Now().Add(api.FileLinkLife).Unix()
	links := make([]api.File, len(files))
	for i, file := range files {
		name := strings.ReplaceAll(url.QueryEscape(file.Name), "+", "%20")
		ticket := secret.Sign(key, ticketPurpose, fmt.Sprintf("%d-%d", file.ID, expiry))
		links[i] = api.File{Name: file.Name, Bytes: file.Size, URL: s.URL + "/files/" + ticket + "/" + name}
	}
	return links, err
}
