# `sam build` calls build-<LogicalId>. Each artifact is one handler; the library comes from the layer.
package = mkdir -p "$(ARTIFACTS_DIR)/functions/$(1)" "$(ARTIFACTS_DIR)/functions/shared" \
	&& cp $(1)/*.py "$(ARTIFACTS_DIR)/functions/$(1)" && cp shared/*.py "$(ARTIFACTS_DIR)/functions/shared"

build-IngestFunction: ; $(call package,ingest)
build-FallbackFunction: ; $(call package,fallback)
build-ArchiveFunction: ; $(call package,archive)
build-ApiFunction: ; $(call package,api)
build-LaunchFunction: ; $(call package,launch)
build-PromoteFunction: ; $(call package,promote)
