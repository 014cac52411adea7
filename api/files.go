package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/files"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/respond"
)

const (
	fileList = "/v1/files"
	file     = fileList + "/{id}"
	// maxDiscarded is how much of a refused upload is read and dropped. Many clients read no answer until they have
	// sent everything, and would report a broken connection in place of the reason.
	maxDiscarded = 4 * core.MaxFileSize
)

type uploadInput struct {
	Name           string `query:"name" maxLength:"255" doc:"The file's name, which the model is told."`
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"512" doc:"The same key, name and content return the same file."`

	gin *gin.Context
}

// Resolve implements huma.Resolver.
func (in *uploadInput) Resolve(ctx huma.Context) []error {
	in.gin = humagin.Unwrap(ctx)
	return nil
}

type uploadOutput struct {
	Location string `header:"Location"`
	Body     core.FileInfo
}

type filesInput struct {
	core.FileFilter
	core.Paging
}

func fileRoutes(r routes, s *app.Services) {
	binary := map[string]*huma.MediaType{"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}

	upload := r.declare(op{"POST " + fileList, core.SubmitJobs, 201, "uploadFile", "Upload a file"})
	huma.Register(r.api, upload, func(ctx context.Context, in *uploadInput) (*uploadOutput, error) {
		stored, err := receiveFile(ctx, s, in)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return &uploadOutput{s.PublicURL + fileList + "/" + stored.ID, stored}, nil
	})
	// The body is described only now, because huma reads into memory any body that it knows of.
	r.api.OpenAPI().Paths[fileList].Post.RequestBody = &huma.RequestBody{Required: true, Content: binary}

	handle(r, op{"GET " + fileList, core.ReadJobs, 200, "listFiles", "List files"},
		func(ctx context.Context, c core.Caller, in *filesInput) (core.Page[core.FileInfo], error) {
			return s.Files.List(ctx, c, in.FileFilter, in.Paging)
		})
	handle(r, op{"GET " + file, core.ReadJobs, 200, "getFile", "Read a file's name, type and size"}, fromID(s.Files.Get))
	handleNoContent(r, op{"DELETE " + file, core.SubmitJobs, 204, "deleteFile", "Delete a file"},
		func(ctx context.Context, c core.Caller, in *byID) error { return s.Files.Delete(ctx, c, in.ID) })

	content := r.declare(op{"GET " + file + "/content", core.ReadJobs, 200, "downloadFile", "Download a file"})
	content.Responses = map[string]*huma.Response{
		"200": {Description: "The file, with its own Content-Type", Content: binary},
	}
	huma.Register(r.api, content, func(ctx context.Context, in *byID) (*huma.StreamResponse, error) {
		found, writeContent, err := s.Files.Open(ctx, callerOf(ctx), in.ID)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return &huma.StreamResponse{Body: func(out huma.Context) { respond.File(humagin.Unwrap(out).Writer, found, writeContent) }}, nil
	})
}

// isUpload reports the one route whose handler reads the body itself, as it arrives.
func isUpload(c *gin.Context) bool {
	return c.FullPath() == fileList && c.Request.Method == http.MethodPost
}

func receiveFile(ctx context.Context, s *app.Services, in *uploadInput) (core.FileInfo, error) {
	req := in.gin.Request
	_ = http.NewResponseController(in.gin.Writer).SetReadDeadline(time.Now().Add(core.UploadTimeout))
	stored, err := s.Files.Upload(ctx, callerOf(ctx), files.Upload{
		Name: in.Name, ContentType: req.Header.Get("Content-Type"), IdempotencyKey: in.IdempotencyKey, Size: req.ContentLength, Content: uploadBody{req.Body},
	})
	// A client that sends Expect watches for an early answer.
	if err != nil && req.Header.Get("Expect") == "" && req.ContentLength <= maxDiscarded {
		_, _ = io.CopyN(io.Discard, req.Body, maxDiscarded)
	}
	return stored, err
}

// uploadBody blames the sender for a body that breaks off. The network's own error would read as a database outage.
type uploadBody struct{ body io.Reader }

func (b uploadBody) Read(p []byte) (int, error) {
	n, err := b.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = core.Errorf(core.Malformed, "the file did not arrive whole within %s: send it again", core.UploadTimeout)
	}
	return n, err
}
