# The solvers in src/core, on the sizes and spectra where they change course.

expect_accurate_methods <- function(x, ..., k = NULL, info = NULL) {
  reference <- reference_pca(x, ...)
  for (method in c("auto", "svd")) {
    expect_accurate_fit(pca(x, k, ..., method = method), reference = reference,
                        info = paste(info, nrow(x), "x", ncol(x), method))
  }
}

test_that("tall, wide and square data are accurate, with and without centring and scaling", {
  shapes <- list(c(2, 2), c(3, 2), c(2, 9), c(50, 1), c(33, 33), c(34, 33), c(33, 34), c(301, 19),
                 c(19, 301))
  for (shape in shapes) for (center in c(TRUE, FALSE)) for (scale in c(TRUE, FALSE)) {
    x <- measurements(shape[[1L]], shape[[2L]])
    expect_accurate_methods(x, center = center, scale. = scale, info = paste(center, scale))
  }
})

test_that("sizes at the edges of tiles, panels and leaves are accurate on every instruction set", {
  for (order in c(2:9, 15:17, 23:26, 31:33, 47:49, 95:97, 145L)) {
    tall <- measurements(order + 113L, order)
    for (x in list(tall, t(tall))) {
      reference <- reference_pca(x)
      for (set in instruction_set(all = TRUE)) for (method in c("svd", "eigen")) {
        withr::local_options(prismpca.instruction_set = set)
        expect_accurate_fit(pca(x, method = method), reference = reference,
                            info = paste(nrow(x), ncol(x), set, method))
      }
    }
  }
})

test_that("a long side is summed and factored accurately in blocks", {
  for (long in c(255:257, 1025L, 4095:4097, 70001L)) {
    x <- unname(measurements(long, 7L))
    expect_accurate_methods(x, scale. = TRUE)
    expect_accurate_methods(t(x), k = 3L)
  }
  expect_accurate_methods(measurements(2700L, 101L), k = 5L)
})

test_that("singular values far below 1e-8 of the largest are right, not zero", {
  sdev <- 10^-seq(0, 11, length.out = 10L)
  x <- with_spectrum(1000L, 10L, sdev)
  for (method in dense_methods) {
    fit <- pca(x, method = method)
    expect_accurate_fit(fit, x, info = method)
    expect_lt(max(abs(fit$sdev / sdev - 1)), 1e-3)
  }
})

test_that("steep, stepped and clustered spectra are accurate, tall or wide, whole or in part", {
  spectra <- list(
    gentle = 10^-seq(0, 4, length.out = 40L), steep = 10^-seq(0, 18, length.out = 40L),
    one_large = c(1, 1e-7 * 39:1), one_small = c(39:1, 1e-8),
    steps = rep(10^-c(0, 3, 6, 9, 12), each = 8L),
    at_the_split = c(1, sqrt(1e-5) * (1 + 19:-19 * 1e-9)), at_the_floor = c(1, 1e-13 * 39:1 / 20),
    clustered = 1 + 40:1 * 1e-12, pairs = rep(20:1, each = 2L) + c(1e-10, 0)
  )
  for (name in names(spectra)) for (shape in list(c(300L, 40L), c(41L, 300L), c(60L, 60L))) {
    x <- with_spectrum(shape[[1L]], shape[[2L]], spectra[[name]])
    expect_accurate_methods(x, info = name)
    expect_accurate_methods(x, k = 12L, info = name)
  }
})

test_that("small components are refined over many blocks of a long side", {
  for (sdev in list(10^-c(0, 0, 1, 1, 2, 9), 10^-c(0, 4, 5, 6, 8, 10))) {
    expect_accurate_methods(with_spectrum(60000L, 6L, sdev))
    expect_accurate_methods(with_spectrum(7L, 60000L, sdev))
  }
})

test_that("variables in very different units are accurate", {
  for (x in list(measurements(200L, 30L), measurements(20L, 30L))) {
    expect_accurate_methods(sweep(x, 2L, 10^seq(-12, 12, length.out = 30L), "*"))
    expect_accurate_methods(sweep(x, 2L, 10^seq(-140, 140, length.out = 30L), "*"), scale. = TRUE)
  }
})

test_that("data of low rank gives the true values, then zeros, with orthonormal loadings", {
  for (shape in list(c(120L, 35L), c(35L, 120L), c(35L, 35L))) for (rank in c(1L, 10L)) {
    x <- with_spectrum(shape[[1L]], shape[[2L]], rank:1)
    expect_accurate_methods(x, k = 20L)
    expect_accurate_methods(x)
    expect_close(pca(x, 20L)$sdev, c(rank:1, double(35L - rank)))
  }
})

test_that("data with no variance gives zeros, with orthonormal loadings", {
  for (value in c(0, 0.1)) for (x in list(matrix(value, 30L, 20L), matrix(value, 20L, 30L))) {
    expect_accurate_methods(x)
    expect_identical(pca(x)$sdev, double(20L))
  }
})

test_that("wide data whose first variables are constant or repeated has orthonormal loadings", {
  x <- noise(20L, 60L)
  expect_accurate_methods(cbind(matrix(0, 20L, 25L), x[, 1:5]))
  expect_accurate_methods(cbind(x[, 1:5], matrix(0, 20L, 25L)))
  expect_accurate_methods(x[, rep(1:3, each = 20L)])
})

test_that("no copy of a repeated eigenvalue is missed", {
  cliques <- kronecker(diag(2L), matrix(1, 30L, 30L)) - diag(60L)
  cliques[30L, 31L] <- cliques[31L, 30L] <- 1
  tables <- list(
    cliques = cliques, identity = diag(70L), repeated_rows = noise(9L, 50L)[rep(1:9, 4L), ],
    indicators = diag(40L)[rep(1:40, 3L), ],
    plateau = with_spectrum(150L, 100L, c(9, rep(4, 70L), 29:1 / 10))
  )
  for (name in names(tables)) for (center in c(TRUE, FALSE)) {
    expect_accurate_methods(tables[[name]], center = center, info = name)
    expect_accurate_methods(tables[[name]], center = center, k = 5L, info = name)
  }
})

test_that("matrices that are hard for divide and conquer are decomposed accurately", {
  tridiagonal <- function(diagonal, beside) {
    lower <- diag(diagonal / 2)
    lower[row(lower) == col(lower) + 1L] <- beside
    lower + t(lower)
  }
  wilkinson <- abs(-10:10) + 2
  scatter <- function(n, digits) withr::with_seed(n, 10^-runif(n, 0, digits))
  matrices <- list(
    wilkinson = tridiagonal(abs(-32:32) + 2, 1), laplacian = tridiagonal(rep(2, 130L), -1),
    glued = tridiagonal(rep(wilkinson, 5L), head(rep(c(rep(1, 20L), 1e-9), 5L), -1L)),
    diagonal = diag(rep(1:5, 13L)), nearly_diagonal = tridiagonal(rep(1, 50L), 1e-15),
    graded = tridiagonal(4^-(1:60), 4^-(2:60) / 2), exchangeable = diag(67L) + 1,
    faint = tridiagonal(scatter(90L, 2), scatter(89L, 14) / 1e3),
    update = diag(scatter(120L, 8)) + tcrossprod(scatter(120L, 10))
  )
  for (name in names(matrices)) for (k in c(3L, nrow(matrices[[name]]))) {
    a <- matrices[[name]]
    fit <- pca(covmat = a, k = k)
    residual <- a %*% fit$rotation - sweep(fit$rotation, 2L, fit$sdev[1:k]^2, "*")
    expect_close(fit$sdev^2, eigen(a)$values, 1e-13, info = name)
    expect_lt(max(abs(residual)) / fit$sdev[[1L]]^2, 1e-13, label = name)
    expect_lt(max(abs(crossprod(fit$rotation) - diag(k))), 1e-13, label = name)
  }
})

test_that("a large offset costs nothing", {
  expect_accurate_methods(noise(500L, 2L) * 1e-5 + rep(c(1e5, 2e5), each = 500L))
  for (x in list(measurements(300L, 9L), measurements(9L, 300L))) for (scale in c(FALSE, TRUE)) {
    expect_accurate_methods(x + 1e9, scale. = scale)
    expect_accurate_methods(x * 1e-4 - 1e9, scale. = scale)
  }
  whole <- counts(100L, 5L)
  expect_close(pca(whole + 2^50)$x, pca(whole)$x)
})

test_that("first rows that are far from the rest cost nothing", {
  x <- noise(20000L, 3L)
  x[1:32, 1L] <- x[1:32, 1L] + 1e9
  expect_accurate_methods(x, scale. = TRUE)
})

test_that("an extreme unit costs nothing", {
  graded <- with_spectrum(80L, 20L, 10^-seq(0, 10, length.out = 20L))
  for (x in list(graded, t(graded))) for (unit in c(1e150, 1e-150)) for (scale in c(FALSE, TRUE)) {
    reference <- reference_pca(x * unit, scale. = scale)
    for (method in dense_methods) {
      # The squared residuals of the small unit are too small for a double, so scores are left out.
      fit <- pca(x * unit, scale. = scale, retx = unit > 1, method = method)
      expect_accurate_fit(fit, reference = reference, info = paste(unit, scale, method))
    }
    expect_close(pca(x * unit, 3L)$x / unit, pca(x, 3L)$x, 1e-9)
  }
})

test_that("the check of accuracy notices each kind of error", {
  x <- measurements(30L, 4L)
  fit <- pca(x, 3L)
  turned <- fit$rotation %*% rbind(c(1, 1e-7, 0), c(-1e-7, 1, 0), c(0, 0, 1))
  expect_spoilt <- function(problem, ...) {
    expect_failure(expect_accurate_fit(modifyList(fit, list(...)), x), problem)
  }
  expect_spoilt("sdev", sdev = fit$sdev * (1 + 1e-8))
  expect_spoilt("axes", rotation = turned)
  expect_spoilt("orthonormality", rotation = fit$rotation * (1 + 1e-8))
  expect_spoilt("signs", rotation = -fit$rotation)
  expect_spoilt("scores", x = fit$x + 1e-7)
  expect_spoilt("residual_ss", residual_ss = fit$residual_ss * NaN)
  expect_spoilt("total_variance", total_variance = sum(fit$sdev[1:3]^2))
})
