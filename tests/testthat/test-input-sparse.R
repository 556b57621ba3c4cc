skip_if_not_installed("Matrix")

sparse_counts <- function(n, p, density = 0.05, seed = 1L) {
  x <- withr::with_seed(seed, Matrix::rsparsematrix(n, p, density, rand.x = function(k) rexp(k)))
  dimnames(x) <- list(paste0("r", seq_len(n)), paste0("v", seq_len(p)))
  x
}

# Both compressed layouts, with observations in rows and in columns.
layouts <- function(x) {
  by_rows <- function(m) methods::as(m, "RsparseMatrix")
  list(
    list(x), list(by_rows(x)), list(Matrix::t(x), observations = "columns"),
    list(by_rows(Matrix::t(x)), observations = "columns")
  )
}

test_that("every layout, method and setting agrees with the dense SVD", {
  for (x in list(sparse_counts(600L, 330L, 0.02), sparse_counts(330L, 600L, 0.03))) {
    p <- ncol(x)
    settings <- list(
      list(), list(center = FALSE), list(scale. = TRUE), list(center = FALSE, scale. = TRUE),
      list(center = seq_len(p) / 100, scale. = 1 + seq_len(p) %% 3L),
      list(weights = c(0, some_weights(nrow(x) - 1L)))
    )
    for (setting in settings) {
      reference <- do.call(reference_pca, c(list(x), setting))
      for (layout in layouts(x)) {
        for (method in c("eigen", "krylov")) {
          fit <- do.call(pca, c(layout, setting, k = 4L, method = method))
          expect_accurate_fit(fit, reference = reference, axis_tolerance = 2e-6, info = method)
        }
      }
    }
    expect_same_fit(pca(x, 4L, method = "svd"), pca(as.matrix(x), 4L))
  }
})

test_that("a full or nearly full column with a large mean loses no accuracy", {
  x <- sparse_counts(500L, 400L, 0.01)
  x[, 3L] <- 1e9 + noise(500L, 1L)
  x[-1L, 7L] <- 2 + noise(499L, 1L, 2L) / 20
  x[-(1:150), 9L] <- 3
  x[, 11L] <- 0.1
  reference <- reference_pca(x)
  for (layout in layouts(x)) {
    expect_accurate_fit(do.call(pca, layout), reference = reference)
    fit <- do.call(pca, c(layout, k = 3L, method = "krylov"))
    expect_accurate_fit(fit, reference = reference, axis_tolerance = 2e-6)
    expect_close(predict(fit, layout[[1L]]), predict(fit, as.matrix(layout[[1L]])))
  }
  expect_close(covariance(x), crossprod(reference$standardized) / 499, 1e-13)
  expect_refusal(pca(x[, 3:11], scale. = TRUE), "constant", "`v11`")
})

test_that("every class of the Matrix package gives the result of as.matrix()", {
  general <- sparse_counts(30L, 30L, 0.3)
  unit <- Matrix::triu(general, 1L)
  unit@diag <- "U"
  repeated <- Matrix::sparseMatrix(c(1, 1, 2, 3), c(1, 1, 2, 1), x = 1:4, repr = "T")
  forms <- list(
    repeated, Matrix::forceSymmetric(general), unit, Matrix::tril(general), general > 1,
    methods::as(general, "nMatrix"), Matrix::Diagonal(5L), Matrix::Diagonal(x = 1:5),
    methods::as(c(2L, 3L, 1L), "pMatrix"), methods::as(c(1L, 1L, 2L, 3L), "indMatrix")
  )
  forms <- c(
    forms, lapply(forms[1:6], methods::as, "TsparseMatrix"),
    lapply(forms[1:6], methods::as, "RsparseMatrix"), lapply(forms, methods::as, "denseMatrix"),
    lapply(forms[2:4], function(x) Matrix::pack(methods::as(x, "denseMatrix")))
  )
  for (x in forms) {
    dense <- as.matrix(x) + 0
    fit <- pca(x)
    expect_accurate_fit(fit, dense, info = class(x))
    expect_identical(rownames(fit$rotation), colnames(dense), info = class(x))
    expect_close(covariance(x), cov(dense), info = class(x))
    expect_close(predict(fit, x), fit$x, info = class(x))
  }
})

test_that("center(), covariance() and correlation() take sparse data and weights", {
  x <- sparse_counts(900L, 400L, 0.02)
  dense <- as.matrix(x)
  weights <- some_weights(900L)
  expected <- cov.wt(dense, weights, cor = TRUE)
  expect_close(covariance(x, weights = weights), expected$cov)
  expect_close(correlation(x, weights = weights), expected$cor)
  expect_close(center(x, TRUE), scale(dense))
  # Beyond 1024 variables the threads share one cross-product.
  wide <- sparse_counts(300L, 1100L, 0.01)
  expect_close(covariance(wide, threads = 2L), covariance(as.matrix(wide)))
})

test_that("a column that is constant where the weights are positive is found", {
  x <- sparse_counts(40L, 5L, 0.5)
  x[, 2L] <- rep(c(0.1, 0), c(10L, 30L))
  weights <- c(some_weights(10L), double(30L))
  for (layout in layouts(x)) {
    arguments <- c(layout, list(weights = weights, scale. = TRUE))
    expect_refusal(do.call(pca, arguments), "constant", "v2")
  }
})

test_that("missing values, dropped variables and reordered new data work as for dense data", {
  x <- sparse_counts(80L, 30L, 0.3)
  x[, 4L] <- 0
  x[cbind(c(2L, 9L, 9L), c(5L, 1L, 20L))] <- NA
  dense <- as.matrix(x)
  choices <- list(list(na.action = na.exclude), list(impute = "mean"), list(impute = "lowrank"))
  for (choice in choices) {
    choice <- c(choice, k = 3L, scale. = TRUE, constant = "drop")
    expected <- do.call(pca, c(list(dense), choice))
    for (layout in layouts(x)) expect_same_fit(do.call(pca, c(layout, choice)), expected, 1e-7)
    expect_close(predict(expected, x[, 30:1], na.action = na.exclude),
                 predict(expected, dense, na.action = na.exclude))
  }
  expect_refusal(pca(x), "missing", "row `r9`, column `v1`")
  x[3L, 3L] <- Inf
  expect_refusal(pca(x, impute = "mean"), "infinite", "row `r3`, column `v3`")
})

test_that("invalid slots are refused before the core reads them", {
  x <- sparse_counts(20L, 10L, 0.3)
  faults <- list(
    i = replace(x@i, 1L, 1000L), i = replace(x@i, 1L, NA), i = rev(x@i), i = as.double(x@i),
    p = x@p[-1L], p = replace(x@p, 2L, 1000L), x = x@x[-1L], Dim = c(5L, 10L), Dim = NULL
  )
  for (fault in seq_along(faults)) {
    broken <- `attr<-`(x, names(faults)[[fault]], faults[[fault]])
    expect_refusal(pca(broken), "type", "not a valid `dgCMatrix`")
  }
})

test_that("what lies in the slots after the last value is never read", {
  x <- Matrix::drop0(sparse_counts(20L, 10L, 0.3) * (1:20 > 1L))
  padded <- x
  padded@i <- c(x@i, .Machine$integer.max)
  padded@x <- c(x@x, NA)
  skip_if_not(isTRUE(methods::validObject(padded, test = TRUE)), "This Matrix forbids spare room")
  fit <- function(x) pca(x, 2L, scale. = TRUE, observations = "columns", constant = "drop")
  expect_same_bits(fit(padded), fit(x))
})

test_that("940000 x 8700 stays sparse, and its bits do not depend on the threads", {
  n <- 940000L
  p <- 8700L
  column <- rep_len(seq_len(p), 3e5)
  x <- Matrix::sparseMatrix(
    withr::with_seed(1L, sample.int(n, 3e5)), column, x = 1 / column, dims = c(n, p)
  )
  used <- peak_memory(fit <- pca(x, 2L, threads = 2L))
  expect_lt(used, 3e8)
  # Every row has one value at most, so the covariance is diagonal but for the means' product.
  means <- Matrix::colMeans(x)
  top <- (diag(Matrix::colSums(x^2)[1:300]) - n * tcrossprod(means[1:300])) / (n - 1)
  expect_close(fit$sdev, sqrt(eigen(top)$values[1:2]), 1e-8)
  expect_close(fit$total_variance, (sum(x^2) - n * sum(means^2)) / (n - 1))
  expect_same_bits(pca(x, 2L, threads = 1L), fit)
})

test_that("long columns, cut into panels, give the dense result for any threads", {
  x <- sparse_counts(40000L, 30L, 0.1)
  x[, 2L] <- 1e6 + noise(40000L, 1L)
  reference <- reference_pca(x)
  for (layout in layouts(x)) {
    fits <- lapply(1:2, function(n) do.call(pca, c(layout, k = 9L, method = "krylov", threads = n)))
    expect_accurate_fit(fits[[1L]], reference = reference, axis_tolerance = 2e-6)
    expect_same_bits(fits[[2L]], fits[[1L]])
  }
})

test_that("a common column of equal values among rare ones keeps its digits", {
  n <- 100000L
  common <- twin <- noise(n, 1L) > 0.1
  twin[1:2] <- !twin[1:2]
  pair <- cbind(common * log(2), twin * log(3))
  x <- cbind(Matrix::Matrix(pair, sparse = TRUE), unname(sparse_counts(n, 200L, 5e-4)))
  expect_lt(abs(covariance(x)[1L, 2L] / cov(pair)[1L, 2L] - 1), 1e-14)
  sdev <- function(method) pca(x, retx = FALSE, method = method)$sdev
  expect_lt(max(abs(sdev("auto") / sdev("svd") - 1)), 1e-9)
})

test_that("dropping empty variables shares the stored values", {
  x <- sparse_counts(40000L, 400L, 0.2)
  x <- cbind(x[, 1:7], empty = 0, x[, -(1:7)])
  fit <- function(...) pca(..., k = 2L, scale. = TRUE, constant = "drop", threads = 2L)
  genes <- Matrix::t(x)
  invisible(gc())
  expect_lt(peak_memory(by_row <- fit(x)), object.size(x) / 2)
  expect_lt(peak_memory(by_column <- fit(genes, observations = "columns")), object.size(x))
  expect_same_fit(by_row, fit(x[, -8L]))
  expect_same_fit(by_column, by_row)
})

test_that("new data with no rows, or none complete, has the result that it has when dense", {
  x <- as.matrix(mtcars[3:6])
  y <- mtcars$mpg
  fit <- pca(x, 2L)
  others <- withr::with_seed(1L, list(
    gaussian_fit(x), kernel_pca(x), kernel_pca(x, kernel = "linear"), random_projection(x, 2L),
    random_projection(x, 2L, map = "sparse"), tsne(x, perplexity = 5), pc_regression(y ~ x, k = 2L)
  ))
  uses <- c(
    function(new) reconstruct(fit, new, na.action = na.exclude),
    function(new) distances(fit, new, na.action = na.exclude),
    lapply(c(list(fit), others), function(fit) {
      function(new) predict(fit, new, na.action = na.exclude)
    })
  )
  for (dense in list(x[0L, ], replace(x[1:2, ], 1:2, NA))) for (use in uses) {
    for (class in c("CsparseMatrix", "RsparseMatrix")) {
      expect_equal(use(methods::as(dense, class)), use(dense))
    }
  }
})
