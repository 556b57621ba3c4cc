# Tasks that read a finished fit: diagnostics, and plots drawn to a PNG file. Each contender first
# fits `k` components, untimed; factoextra gets a prcomp made with RSpectra.

leading_prcomp <- function(x, args) {
  center <- Matrix::colMeans(x)
  fit <- from_svd(RSpectra::svds(x, args$k, opts = list(center = center, tol = 1e-12)))
  structure(c(fit, list(center = center, scale = FALSE)), class = "prcomp")
}

# Turns a function that draws a fit into a task.
to_png <- function(draw) {
  function(x, fit) {
    file <- tempfile(fileext = ".png")
    on.exit(unlink(file))
    png(file, 800, 600)
    drawn <- suppressWarnings(draw(fit))
    if (inherits(drawn, "ggplot")) suppressWarnings(print(drawn))
    dev.off()
    file.size(file)
  }
}

plot_types <- c("scree", "scores", "loadings", "biplot", "distances")
our_plots <- lapply(plot_types, function(type) to_png(function(fit) plot(fit, type)))
names(our_plots) <- paste0("plot_", plot_types)

view_task <- function(digest, reference, error) {
  list(fitted = TRUE, peers = "factoextra", digest = digest, reference = reference, error = error)
}

# Both tables are checked against the SVD: T^2 of each row, or each variable's part in PC1.
table_task <- function(exact) {
  view_task(
    digest = function(result, fit) result,
    reference = function(x, args) exact(leading_prcomp(x, args)),
    error = function(values, exact, args) entry_error(values, exact, mean(exact))
  )
}

tasks$distances <- table_task(function(fit) drop(fit$x^2 %*% fit$sdev^-2))
tasks$contributions <- table_task(function(fit) 100 * fit$rotation[, 1]^2)
tasks[names(our_plots)] <- list(view_task(
  function(result, fit) result, function(x, args) NA, function(values, exact, args) c(NA, NA)
))

r_contenders$prismpca <- c(r_contenders$prismpca, our_plots, list(
  leading = function(x, args) call_on(prismpca::pca, x, args),
  distances = function(x, fit) prismpca::distances(fit)$t2,
  contributions = function(x, fit) head(prismpca::contributions(fit)$contribution, ncol(x))
))

# factoextra draws what prismpca draws: no labels on points, and the strongest 12 variables.
r_contenders$factoextra <- list(
  packages = c("factoextra", "RSpectra"),
  leading = leading_prcomp,
  distances = function(x, fit) rowSums(factoextra::get_pca_ind(fit)$contrib) * nrow(x) / 100,
  contributions = function(x, fit) factoextra::get_pca_var(fit)$contrib[, 1],
  plot_scree = to_png(function(fit) factoextra::fviz_eig(fit)),
  plot_scores = to_png(function(fit) factoextra::fviz_pca_ind(fit, geom = "point")),
  plot_loadings = to_png(function(fit) factoextra::fviz_contrib(fit, "var", top = 12)),
  plot_biplot = to_png(function(fit) {
    factoextra::fviz_pca_biplot(fit, geom.ind = "point", select.var = list(contrib = 12))
  })
)
