package web

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/static"
	"basislab/web/results"
)

// Mount adds the pages to a router. One of them is the reference to the API that is described.
func Mount(router *transport.Router, l *lab.Lab, description *huma.OpenAPI) {
	s := &server{lab: l}
	router.Get(static.Pattern, static.Serve)
	router.NotFound(s.serve(func(*request) error { return lab.ErrNotFound }))

	add := routes{router: router, server: s}
	s.siteRoutes(add, description)
	s.datasetRoutes(add)
	s.runRoutes(add)
	s.resultRoutes(add)
	s.shareRoutes(add)
	s.studyRoutes(add)
	s.reproductionRoutes(add)
	s.workspaceRoutes(add)
}

// routes adds handlers to a router.
type routes struct {
	router *transport.Router
	server *server
}

func (r routes) get(pattern string, h handler)  { r.router.Get(pattern, r.server.serve(h)) }
func (r routes) post(pattern string, h handler) { r.router.Post(pattern, r.server.serve(h)) }

// upload is post for a form that carries files, whose body may be larger and slower than others.
func (r routes) upload(pattern string, h handler) {
	r.post(pattern, h)
	r.router.SetLimits(http.MethodPost, pattern, transport.Upload)
}

func (s *server) siteRoutes(add routes, description *huma.OpenAPI) {
	add.get("/", s.showHome)
	add.get("/explore", showExplorer)
	add.get("/playground", showPlayground)
	add.get("/reference", showReference(description))
	add.get("/import", s.showImportForm)
	add.upload("/imports", s.importNetwork)
}

func (s *server) datasetRoutes(add routes) {
	add.post("/examples/{id}", s.fitExample)
	add.upload("/datasets", s.addDataset)
	add.get("/datasets/{id}", s.showDataCheck)
	add.get("/datasets/{id}/plan", s.showPlan)
	add.get("/datasets/{id}/file", s.downloadDataset)
	add.post("/datasets/{id}/reading", s.changeReading)
	add.post("/datasets/{id}/runs", s.submitRun)
	add.post("/datasets/{id}/comparisons", s.compareRecipes)
	add.post("/datasets/{id}/name", s.renameDataset)
	add.post("/datasets/{id}/delete", s.deleteDataset)
}

// runRoutes are for a run's owner alone.
func (s *server) runRoutes(add routes) {
	add.get("/runs/{id}", s.showRun)
	add.get("/runs/{id}/bundle", s.downloadBundle)
	add.get("/runs/{id}/activations", s.downloadActivations)
	add.post("/runs/{id}/cancel", s.cancelRun)
	add.post("/runs/{id}/refits", s.refit)
	add.post("/runs/{id}/conversions", s.convert)
	add.post("/runs/{id}/studies", s.addStudy)
	add.post("/runs/{id}/prediction", s.withModel(results.Owner, predictRow))
	add.upload("/runs/{id}/predictions", s.predictFile)
	add.post("/runs/{id}/name", s.renameRun)
	add.post("/runs/{id}/delete", s.deleteRun)
}

// resultRoutes are the same for every reader of a result, each under a path of its own.
func (s *server) resultRoutes(add routes) {
	for _, reader := range results.Readers {
		base := reader.Pattern()
		if reader != results.Owner { // The owner's page is showRun, which also follows a fit.
			add.get(base, s.withResult(reader, showResult))
		}
		add.get(base+"/print", s.withResult(reader, showPrintView))
		add.get(base+"/slice", s.withModel(reader, showSlice))
		add.get(base+"/audit", s.withResult(reader, showAuditUnits))
		add.get(base+"/replay", s.withModel(reader, showReplay))
		add.get(base+"/report", s.withResult(reader, downloadReport))
		add.get(base+"/model", s.withResult(reader, downloadModel))
		add.get(base+"/export/{format}", s.withResult(reader, downloadExport))
	}
}

func (s *server) shareRoutes(add routes) {
	add.get("/runs/{id}/shares", s.showShareDialog)
	add.post("/runs/{id}/shares", s.addShare)
	add.post("/shares/{id}/delete", s.revokeShare)
	add.post("/s/{id}/copies", s.copyShare)
}

func (s *server) studyRoutes(add routes) {
	add.post("/studies", s.compareRuns)
	add.get("/studies/{id}", s.showStudy)
	add.post("/studies/{id}/cancel", s.cancelStudy)
	add.post("/studies/{id}/name", s.renameStudy)
	add.post("/studies/{id}/delete", s.deleteStudy)
	add.post("/studies/{id}/link", s.shareComparison)
	add.get("/c/{id}", s.showSharedComparison)
}

func (s *server) reproductionRoutes(add routes) {
	add.get("/reproductions", s.showReproductions)
	add.get("/reproductions/memo-figures", s.showMemoFigures)
	add.get("/reproductions/{id}", s.showReproduction)
	add.get("/reproductions/{id}/table/{format}", s.downloadReproductionTable)
	add.upload("/reproductions/{id}/studies", s.reproduce)
}

func (s *server) workspaceRoutes(add routes) {
	add.get("/workspace", s.showWorkspace)
	add.post("/workspace/delete", s.deleteWorkspace)
	add.post("/workspace/links", s.addTicket)
	add.post("/workspace/keys", s.addKey)
	add.post("/workspace/keys/{id}/delete", s.revokeKey)
	add.get("/open/{id}", s.confirmTicket)
	add.post("/open/{id}", s.useTicket)
}
