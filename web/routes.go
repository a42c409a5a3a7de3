package web

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/static"
	"basislab/web/results"
	"basislab/web/site"
)

// Mount adds the pages to a router. One of them is the reference to the API that is described.
func Mount(router *transport.Router, l *lab.Lab, description *huma.OpenAPI) {
	s := &server{l}
	get := func(path string, h handler) { router.Get(path, s.serve(h)) }
	post := func(path string, h handler) { router.Post(path, s.serve(h)) }
	upload := func(path string, h handler) {
		post(path, h)
		router.SetLimits(http.MethodPost, path, transport.Upload)
	}
	router.Get(static.Pattern, static.Serve)
	router.NotFound(s.serve(func(*request) error { return lab.ErrNotFound }))

	get("/", s.home)
	post("/examples/{id}", s.fitExample)
	upload("/datasets", s.upload)
	get("/datasets/{id}", s.dataCheck)
	get("/datasets/{id}/file", s.datasetFile)
	post("/datasets/{id}/reading", s.changeReading)
	post("/datasets/{id}/runs", s.submit)
	post("/datasets/{id}/name", s.renameDataset)
	post("/datasets/{id}/delete", s.deleteDataset)

	get("/runs/{id}", s.run)
	post("/runs/{id}/cancel", s.cancel)
	post("/runs/{id}/refits", s.refit)
	upload("/runs/{id}/predictions", s.predict)
	post("/runs/{id}/prediction", s.withResult(results.Owner, predictRow))
	get("/runs/{id}/bundle", s.bundle)
	get("/runs/{id}/activations", s.activations)
	post("/s/{id}/copies", s.copyShare)
	post("/runs/{id}/name", s.renameRun)
	post("/runs/{id}/delete", s.deleteRun)
	get("/runs/{id}/shares", s.shares)
	post("/runs/{id}/shares", s.addShare)
	post("/shares/{id}/delete", s.revokeShare)
	for _, reader := range results.Readers {
		if reader != results.Owner {
			get(reader.Pattern(), s.withResult(reader, showResult))
		}
		get(reader.Pattern()+"/report", s.withResult(reader, downloadReport))
		get(reader.Pattern()+"/print", s.withResult(reader, showPrintView))
		get(reader.Pattern()+"/export/{format}", s.withResult(reader, downloadExport))
		get(reader.Pattern()+"/slice", s.withResult(reader, showSlice))
		get(reader.Pattern()+"/replay", s.withResult(reader, showReplay))
		get(reader.Pattern()+"/model", s.withResult(reader, downloadModel))
	}

	get("/explore", s.explore)
	get("/import", s.importForm)
	upload("/imports", s.importNetwork)
	post("/runs/{id}/conversions", s.convert)
	post("/runs/{id}/studies", s.addStudy)
	get("/playground", showPlayground)
	post("/datasets/{id}/comparisons", s.compare)
	post("/studies", s.compareRuns)
	post("/studies/{id}/link", s.shareComparison)
	get("/c/{id}", s.sharedComparison)
	get("/studies/{id}", s.study)
	post("/studies/{id}/cancel", s.cancelStudy)
	post("/studies/{id}/name", s.renameStudy)
	post("/studies/{id}/delete", s.deleteStudy)

	get("/reproductions", s.reproductions)
	get("/reproductions/memo-figures", s.memoFigures)
	get("/reproductions/{id}", s.reproduction)
	get("/reproductions/{id}/table/{format}", s.reproductionTable)
	upload("/reproductions/{id}/studies", s.reproduce)

	get("/reference", func(r *request) error { return r.render(site.Reference(description)) })
	get("/workspace", s.workspace)
	post("/workspace/links", s.transfer)
	post("/workspace/keys", s.newKey)
	post("/workspace/keys/{id}/delete", s.revokeKey)
	post("/workspace/delete", s.deleteWorkspace)
	get("/open/{id}", s.confirmTicket)
	post("/open/{id}", s.useTicket)
}
