# The OpenSSL 3 provider.

.PHONY: provider install-provider

provider: ## build the OpenSSL provider: build/provider/cruet.so
	@scripts/setup/install provider
	@mkdir -p build && exec 9>build/provider.lock && flock 9 && \
	$(call cmake_build,sw_host/provider,provider)

install-provider: provider ## install it where OpenSSL looks for providers
	cmake --install build/provider
