package apptest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"belay/internal/api"
)

// caller sends requests to the server, with Header on each.
type caller struct {
	HTTP   *http.Client
	Header http.Header
	server *Server
}

func (s *Server) newCaller() caller {
	transport := &http.Transport{MaxIdleConnsPerHost: 16}
	s.t.Cleanup(transport.CloseIdleConnections)
	return caller{HTTP: &http.Client{Transport: transport}, Header: http.Header{}, server: s}
}

// Send makes a request to a path, or to a whole address that the server gave out.
func (c caller) Send(method, address, contentType string, body io.Reader) *Reply {
	s := c.server
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+strings.TrimPrefix(address, s.URL), body)
	s.must(err)
	maps.Copy(request.Header, c.Header)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := c.HTTP.Do(request)
	s.must(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	s.must(err)
	return &Reply{
		Status: response.StatusCode, Header: response.Header, Body: string(content),
		Address: response.Request.URL.RequestURI(), t: s.t,
	}
}

// Browser keeps cookies and follows redirects, like a browser without JavaScript.
type Browser struct{ caller }

// NewBrowser returns a browser in which nobody is signed in.
func (s *Server) NewBrowser() *Browser {
	browser := &Browser{s.newCaller()}
	browser.HTTP.Jar, _ = cookiejar.New(nil)
	return browser
}

// Get opens a page.
func (b *Browser) Get(address string) *Reply {
	b.server.t.Helper()
	return b.Send(http.MethodGet, address, "", nil)
}

// Post sends a form. Its fields are given as name, value, name, value.
func (b *Browser) Post(address string, fields ...string) *Reply {
	b.server.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return b.Send(http.MethodPost, address, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// Upload is Post with one file in the field "files".
func (b *Browser) Upload(address, fileName, content string, fields ...string) *Reply {
	s := b.server
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		s.must(form.WriteField(fields[i], fields[i+1]))
	}
	file, err := form.CreateFormFile("files", fileName)
	s.must(err)
	_, err = io.WriteString(file, content)
	s.must(err)
	s.must(form.Close())
	return b.Send(http.MethodPost, address, form.FormDataContentType(), &body)
}

// Client calls the JSON API with a token.
type Client struct {
	caller
	Token string
}

// Client returns a client with that token.
func (s *Server) Client(token string) *Client {
	client := &Client{s.newCaller(), token}
	client.Header.Set("Authorization", "Bearer "+token)
	return client
}

// With returns a copy of the client that also sends this header.
func (c *Client) With(header, value string) *Client {
	other := *c
	other.Header = c.Header.Clone()
	other.Header.Set(header, value)
	return &other
}

// Get asks for a path under the API's prefix.
func (c *Client) Get(path string) *Reply {
	c.server.t.Helper()
	return c.Send(http.MethodGet, api.Prefix+path, "", nil)
}

// Post is Call with the method POST.
func (c *Client) Post(path string, body any) *Reply {
	c.server.t.Helper()
	return c.Call(http.MethodPost, path, body)
}

// Call sends body as JSON to a path under the API's prefix.
func (c *Client) Call(method, path string, body any) *Reply {
	c.server.t.Helper()
	content, err := json.Marshal(body)
	c.server.must(err)
	return c.Send(method, api.Prefix+path, "application/json", bytes.NewReader(content))
}
