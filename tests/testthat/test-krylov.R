# Krylov's residuals bound how far an axis may lean, so axes get 1e-6 where values get 1e-8.
expect_krylov_fit <- function(x, k, ..., info = NULL) {
  fit <- pca(x, k, method = "krylov", ...)
  expect_identical(c(fit$solver$method, length(fit$sdev)), c("krylov", k), info = info)
  expect_lte(fit$solver$residual, 1e-6)
  expect_accurate_fit(fit, x, ..., tolerance = 1e-8, axis_tolerance = 2e-6, info = info)
}

shapes <- list(tall = c(330L, 210L), wide = c(210L, 330L))

test_that("hard spectra come out as accurate as promised, tall and wide", {
  spectra <- list(
    "falling past rounding" = list(10^seq(0, -17, length.out = 40L), 45L),
    "falling slowly" = list(10^seq(0, -12, length.out = 150L), 70L),
    "rank 10" = list(10:1, 20L),
    "rank 1" = list(1, 3L),
    "a huge spike" = list(c(1e9, seq(1, 0.1, length.out = 150L)), 10L),
    "a plateau and then zeros" = list(c(1, rep(0.033, 40L)), 50L),
    "flat" = list(rep(1, 209L), 20L),
    "values 1e-6 apart" = list(c(2 + 1e-6 * 30:1, seq(1, 0.1, length.out = 150L)), 10L),
    "values 1e-7 apart" = list(c(2 + 1e-7 * 60:1, seq(1, 0.1, length.out = 100L)), 3L)
  )
  for (name in names(spectra)) {
    for (shape in shapes) {
      x <- with_spectrum(shape[[1L]], shape[[2L]], spectra[[name]][[1L]])
      expect_krylov_fit(x, spectra[[name]][[2L]], info = name)
    }
  }
})

test_that("no copy of an eigenvalue is missed, however often it is repeated", {
  for (copies in c(8L, 9L, 17L, 40L)) {
    sdev <- c(5, rep(2, copies), seq(1.5, 0.1, length.out = 150L))
    fit <- pca(with_spectrum(700L, 600L, sdev), copies + 3L, method = "krylov")
    expect_close(fit$sdev, sdev[seq_len(copies + 3L)], 1e-9)
  }
})

test_that("two linked cliques and repeated rows converge", {
  cliques <- kronecker(diag(2L), matrix(1L, 60L, 60L)) - diag(120L)
  cliques[60L, 61L] <- cliques[61L, 60L] <- 1
  for (center in c(TRUE, FALSE)) expect_krylov_fit(cliques, 25L, center = center)
  expect_krylov_fit(noise(6L, 90L)[rep(1:6, 30L), ], 9L)
})

test_that("the smallest and emptiest data works, up to every component", {
  expect_krylov_fit(noise(5L, 1L), 1L)
  expect_krylov_fit(noise(2L, 25L), 2L)
  expect_krylov_fit(measurements(40L, 21L), 21L)
  expect_krylov_fit(matrix(0, 30L, 20L), 11L)
})

test_that("every storage and setting gives the same components", {
  x <- counts(260L, 150L)
  weights <- some_weights(260L)
  for (set in instruction_set(all = TRUE)) {
    withr::local_options(prismpca.instruction_set = set)
    expect_krylov_fit(x, 5L, info = set)
    expect_krylov_fit(x + 0.5, 7L, scale. = TRUE, weights = weights, info = set)
    expect_krylov_fit(t(x), 3L, center = FALSE, info = set)
    expect_krylov_fit(x + 1e9, 2L, info = set)
  }
  expected <- pca(x, 4L, method = "krylov")
  mixed <- as.data.frame(x)
  mixed[c(3L, 40:60)] <- lapply(mixed[c(3L, 40:60)], as.double)
  expect_same_fit(pca(mixed, 4L, method = "krylov"), expected)
  expect_same_fit(pca(t(x), 4L, method = "krylov", observations = "columns"), expected)
  for (unit in c(1e150, 1e-150)) expect_krylov_fit(x / 1000 * unit, 4L)
})

test_that("a flat spectrum converges through restarts, in bounded memory", {
  x <- noise(900L, 700L)
  fit <- pca(x, 4L, method = "krylov")
  # The basis holds 2 k + 128 vectors and gains 8 in a pass.
  expect_gt(fit$solver$passes, 20L)
  centred <- exactly_centred(x)
  values <- eigen(crossprod(centred) / 899, only.values = TRUE)$values[1:4]
  expect_lt(max(abs(fit$sdev / sqrt(values) - 1)), 1e-8)
  residuals <- crossprod(centred, fit$x) / 899 - fit$rotation * rep(values, each = 700L)
  largest <- max(sqrt(colSums(residuals^2)) / values)
  expect_lte(largest, 1.1 * fit$solver$residual)
  expect_gt(largest, 0.1 * fit$solver$residual)
  expect_lt(largest, 1e-6)
})

test_that("the bits do not depend on the threads, and the random stream is untouched", {
  x <- measurements(4000L, 520L)
  withr::local_seed(1L)
  before <- .Random.seed
  fits <- lapply(1:3, function(threads) pca(x, 6L, method = "krylov", threads = threads))
  expect_identical(.Random.seed, before)
  for (fit in fits[-1L]) expect_same_bits(fit, fits[[1L]])
})

test_that("`variance` and `tol` extend the solve just far enough", {
  sdev <- 1 / seq_len(550L)
  x <- with_spectrum(620L, 560L, sdev)
  for (share in c(0.5, 0.9, 0.99)) {
    needed <- which(cumsum(sdev^2) >= share * sum(sdev^2))[[1L]]
    expect_close(pca(x, variance = share, method = "krylov")$sdev, sdev[seq_len(needed)], 1e-9)
  }
  expect_identical(pca(x, variance = 0.9)$solver$method, "krylov")
  expect_close(pca(x, tol = 0.048, method = "krylov")$sdev, sdev[1:20], 1e-9)
})

test_that("auto takes Krylov for a few clear components, and sdev's length ignores the choice", {
  x <- measurements(1200L, 700L)
  few <- pca(x, 2L)
  many <- pca(x, 400L)
  expect_identical(c(few$solver$method, many$solver$method), c("krylov", "eigen"))
  expect_identical(lengths(list(few$sdev, many$sdev)), c(2L, 400L))
  expect_close(few$sdev, many$sdev[1:2], 1e-9)
  expect_length(pca(x, rank. = 2L)$sdev, 700L)
  expect_length(pca(x[, 1:500], 2L)$sdev, 500L)
  expect_close(sum(explained_variance(few)$proportion), sum(few$sdev^2) / sum(apply(x, 2L, var)))
})

test_that("auto keeps to Krylov where the cross-product would not fit in memory", {
  withr::local_options(prismpca.max_memory = 1e7)
  x <- noise(800L, 700L)
  expect_identical(pca(x, 100L)$solver$method, "krylov")
  expect_refusal(pca(x, 100L, method = "eigen"), "memory", "method = \"auto\"")
})

test_that("a tie across the last kept component is reported", {
  x <- with_spectrum(200L, 100L, c(3, 2, 2, seq(1, 0.1, length.out = 50L)))
  fit <- pca(x, 2L, method = "krylov")
  expect_match(printed(fit), "PC2 and PC3 (PC3 is not kept)", fixed = TRUE)
})

test_that("breakdown on rank-deficient data never spoils the basis", {
  skip_if_not_installed("Matrix")
  for (seed in 1:60) {
    x <- withr::with_seed(seed, {
      Matrix::rsparsematrix(150L, 20L, 0.1) %*% Matrix::rsparsematrix(20L, 120L, 0.04)
    })
    expect_krylov_fit(x, 26L, info = seed)
  }
})

test_that("variables that mirror each other get the same signs as on the direct routes", {
  for (seed in 1:8) {
    group <- noise(600L, 1L, seed) > 0
    x <- cbind(seed * group, seed * !group, noise(600L, 300L, seed + 20L) / 4)
    axis <- pca(x, 1L, method = "krylov")$rotation
    expect_gt(axis[[1L]], 0)
    expect_lt(abs(axis[[1L]] + axis[[2L]]), 1e-12)
  }
})

test_that("a value just above a wide plateau is found", {
  skip_if_not_installed("Matrix")
  x <- Matrix::Diagonal(x = c(1 + 1e-7, rep(1, 30000L)))
  expect_lt(abs(pca(x, 1L, center = FALSE)$sdev * sqrt(30000) - (1 + 1e-7)), 1e-8)
})

test_that("a share that needs more components than memory holds is refused", {
  withr::local_options(prismpca.max_memory = 4e6)
  expect_refusal(pca(noise(800L, 700L), variance = 0.9), "memory", "smaller `k` or `variance`")
})

test_that("large tall data, solved on the side of the observations, gives the same fit", {
  axes <- random_basis(2100L, 3L)
  x <- tcrossprod(noise(15000L, 3L) * rep(c(9, 4, 2), each = 15000L), axes) + 1
  small <- pca(x %*% axes)
  for (weights in list(NULL, rep(2, 15000L))) {
    fit <- pca(x, 5L, weights = weights)
    expect_close(fit$sdev[1:3], small$sdev)
    expect_lt(max(fit$sdev[4:5]), 1e-13 * fit$sdev[[1L]])
    expect_close(abs(fit$rotation[, 1:3]), abs(axes %*% small$rotation), 1e-9)
    expect_close(crossprod(unname(fit$rotation)), diag(5L))
    expect_close(fit$x, predict(fit, x))
  }
  expect_same_fit(pca(x, 3L, threads = 1L), pca(t(x), 3L, observations = "columns"))
})

test_that("the loadings of dense wide data take no pass of their own", {
  x <- with_spectrum(800L, 820L, c(400, 90, 30, seq(1, 0.5, length.out = 50L)))
  passes <- function(x) pca(x, 3L, FALSE, retx = FALSE, method = "krylov")$solver$passes
  expect_identical(passes(x), passes(t(x)))
  expect_krylov_fit(x + 1, 3L, scale. = TRUE, weights = 1:800)
  expect_krylov_fit(x + 1e9, 3L)
  expect_same_fit(pca(t(x), 3L, observations = "columns", method = "krylov"),
                  pca(x, 3L, method = "eigen"), 1e-6)
})
