#' Calls that between them reach every compiled function, and every product with a source
#'
#' They use only `x`, so they can be sent to a new session.
#' @param x A named numeric matrix of at least 40 rows and 6 columns.
core_jobs <- function(x) {
  frame <- as.data.frame(x)
  gaps <- replace(x, c(3L, 50L), NA)
  sparse <- Matrix::Matrix(x * (row(x) > 1L & x > 1), sparse = TRUE)
  fit <- pca(x, 2L)
  steep <- tcrossprod(x[, 1:2], x[seq_len(ncol(x)), 3:4]) + 1e-5 * x
  disk <- function(values) structure(list(store = list2env(list(values = values))), class = "plain")
  .S3method("dim", "plain", function(x) dim(x$store$values))
  .S3method("dimnames", "plain", function(x) dimnames(x$store$values))
  .S3method("[", "plain", function(x, i, j, drop = TRUE) x$store$values[i, j, drop = drop])
  parts <- function(fit) unclass(fit)[c("sdev", "rotation", "x", "residual_ss")]
  list(
    sets = function() instruction_set(all = TRUE),
    center = function() center(frame, TRUE),
    covariance = function() covariance(x),
    eigen = function() parts(pca(x, scale. = TRUE, weights = seq_len(nrow(x)))),
    svd = function() parts(pca(x, 2L, method = "svd")),
    krylov = function() parts(pca(x, 2L, method = "krylov")),
    covmat = function() parts(pca(covmat = crossprod(x))),
    sparse = function() {
      parts(pca(sparse, 2L, observations = "columns", scale. = TRUE, constant = "drop"))
    },
    omit = function() parts(pca(gaps, 2L, na.action = na.omit)),
    impute = function() parts(pca(gaps, 1L, impute = "lowrank")),
    predict = function() list(predict(fit, x), reconstruct(fit), contributions(fit)),
    linear = function() shrink_covariance(x, "oas"),
    nonlinear = function() shrink_covariance(x),
    permute = function() choose_rank(x, "parallel", permutations = 20L)$rank,
    regress = function() coef(pc_regression(v1 ~ ., frame, folds = 3L)),
    kernel = function() predict(kernel_pca(x), x),
    landmarks = function() kernel_pca(x, kernel = "polynomial", landmarks = 20L)$x,
    projection = function() random_projection(x, 3L)$x,
    sparse_map = function() random_projection(sparse, 3L, map = "sparse")$x,
    tsne = function() predict(tsne(x, perplexity = 5, iterations = 20L), x[1:9, ]),
    neighbours = function() {
      prismpca:::cpp_neighbours(t(x), 5L, FALSE, prismpca:::new_engine(NULL, 0))
    },
    source = function() parts(pca(disk(steep))),
    source_wide = function() parts(pca(disk(t(steep)), 2L)),
    source_svd = function() parts(pca(disk(x), 2L, method = "svd")),
    source_krylov = function() parts(pca(disk(x), 2L, method = "krylov"))
  )
}
environment(core_jobs) <- globalenv()
