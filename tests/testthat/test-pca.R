test_that("every kind of center and scale. gives prcomp's result, for every storage and method", {
  whole <- counts(40L, 6L)
  forms <- list(double = whole / 7, integer = whole, logical = whole > 0L,
                frame = as.data.frame(whole))
  for (form in names(forms)) for (center in list(TRUE, FALSE, 1:6 / 7)) {
    for (scale in list(TRUE, FALSE, 6:1 / 2)) {
      x <- forms[[form]]
      expected <- signed_prcomp(as.matrix(x) + 0, center = center, scale. = scale)
      for (field in c("center", "scale")) {
        if (is.numeric(expected[[field]])) names(expected[[field]]) <- colnames(x)
      }
      for (method in dense_methods) {
        fit <- pca(x, center = center, scale. = scale, method = method)
        info <- paste(form, center[[1L]], scale[[1L]], method)
        expect_same_fit(fit, expected, info = info)
        expect_close(fit$total_variance, sum(expected$sdev^2), info = info)
      }
    }
  }
})

test_that("R's own data sets give prcomp's result", {
  for (x in list(USArrests, mtcars, iris[1:4], state.x77, longley, swiss)) {
    expect_same_fit(pca(x, scale. = TRUE), signed_prcomp(x, scale. = TRUE))
    expect_accurate_fit(pca(x), x)
  }
})

test_that("the loadings are the eigenvectors of the covariance and the right singular vectors", {
  x <- measurements(90L, 12L)
  fit <- pca(x)
  expect_close(fit$sdev^2, eigen(cov(x))$values)
  expect_close(cov(x) %*% fit$rotation, sweep(fit$rotation, 2L, fit$sdev^2, "*"))
  expect_close(unname(abs(crossprod(svd(scale(x, scale = FALSE))$v, fit$rotation))), diag(12L))
  expect_close(unname(cov(fit$x)), diag(fit$sdev^2))
})

test_that("solutions are nested in k", {
  for (x in list(measurements(70L, 20L), measurements(20L, 70L))) for (method in dense_methods) {
    full <- pca(x, method = method)
    for (k in c(1L, 2L, 7L, 19L)) {
      fit <- pca(x, k, method = method)
      expect_close(fit$rotation, full$rotation[, 1:k, drop = FALSE], 1e-9)
      expect_close(fit$x, full$x[, 1:k, drop = FALSE], 1e-9)
    }
  }
})

test_that("no other orthonormal basis, random or nearby, captures more variance", {
  x <- measurements(60L, 8L)
  captured <- function(basis) sum(diag(cov(x %*% basis)))
  for (k in c(1L, 3L, 7L)) {
    axes <- pca(x, k)$rotation
    rivals <- vapply(1:50, function(seed) {
      max(captured(random_basis(8L, k, seed)), captured(qr.Q(qr(axes + noise(8L, k, seed) / 1e4))))
    }, 0)
    expect_lt(max(rivals), captured(axes))
  }
})

test_that("rank. and tol mean what they do in prcomp, and match partially", {
  expect_same_fit(pca(mtcars, rank = 2, scale = TRUE),
                  signed_prcomp(mtcars, rank. = 2, scale. = TRUE))
  expect_same_fit(pca(mtcars, rank. = 99), signed_prcomp(mtcars, rank. = 99))
  for (tol in c(0, 0.005, 0.1, 0.9)) {
    expect_same_fit(pca(mtcars, tol = tol), signed_prcomp(mtcars, tol = tol))
    expect_same_fit(pca(mtcars, tol = tol, rank. = 3), signed_prcomp(mtcars, tol = tol, rank. = 3))
  }
})

test_that("tol tells apart components that a cross-product alone can't", {
  x <- with_spectrum(200L, 8L, 10^-c(0, 1, 5, 8, 9, 10, 11, 12))
  for (method in dense_methods) {
    expect_identical(ncol(pca(x, tol = 3e-10, method = method)$rotation), 5L)
  }
})

test_that("variance keeps the fewest components that reach the share", {
  x <- with_spectrum(30L, 6L, sqrt(c(50, 30, 15, 5)))
  kept <- function(share) ncol(pca(x, variance = share)$rotation)
  expect_identical(vapply(c(0.01, 0.49, 0.51, 0.94, 0.96), kept, 0L), c(1L, 1L, 2L, 3L, 4L))
  expect_identical(vapply(c(0.5, 0.8, 0.95, 1), kept, 0L), 1:4)
})

test_that("the denominator n gives princomp's result", {
  for (scale in c(FALSE, TRUE)) {
    fit <- pca(USArrests, scale. = scale, denominator = "n")
    expected <- princomp(USArrests, cor = scale)
    expect_close(fit$sdev, unname(expected$sdev))
    expect_close(unname(abs(fit$x)), unname(abs(expected$scores)))
    if (scale) expect_close(fit$scale, expected$scale)
  }
})

test_that("observations in columns give the fit of the transpose", {
  for (x in list(measurements(530L, 67L), counts(67L, 530L), counts(30L, 5L) > 0L)) {
    reference <- reference_pca(x, scale. = TRUE)
    for (method in c("svd", "eigen")) {
      fit <- pca(t(x), 4L, scale. = TRUE, observations = "columns", method = method)
      expect_accurate_fit(fit, reference = reference)
      expect_identical(list(rownames(fit$x), rownames(fit$rotation)), dimnames(x))
    }
  }
  expect_same_fit(pca(mtcars, 3L, observations = "columns"), pca(t(mtcars), 3L))
})

test_that("two scaled variables get the same signs on every route", {
  for (seed in 1:12) {
    x <- measurements(25L, 2L, seed)
    direction <- sign(cor(x)[1L, 2L])
    expected <- matrix(c(1, direction, 1, -direction), 2L) / sqrt(2)
    fits <- lapply(dense_methods, function(method) pca(x, scale. = TRUE, method = method))
    for (fit in c(fits, list(pca(covmat = cor(x))))) expect_close(unname(fit$rotation), expected)
  }
})

test_that("R's random stream is neither moved, read nor started", {
  x <- with_spectrum(20L, 60L, 5:1)
  withr::local_preserve_seed()
  for (method in dense_methods) {
    set.seed(1L)
    before <- .Random.seed
    fit <- pca(x, method = method)
    expect_identical(.Random.seed, before)
    rm(".Random.seed", envir = globalenv())
    expect_same_bits(pca(x, method = method), fit)
    list(covariance(x), center(x), reconstruct(fit, x), pca(covmat = cov(x)), pca(noise(400L, 90L)))
    expect_false(exists(".Random.seed", globalenv()))
  }
})

test_that("the input is never modified", {
  for (x in list(measurements(30L, 4L), counts(4L, 30L), as.data.frame(measurements(30L, 4L)))) {
    weights <- some_weights(nrow(x))
    before <- serialize(list(x, weights), NULL)
    for (method in dense_methods) fit <- pca(x, scale. = TRUE, weights = weights, method = method)
    list(center(x, TRUE), covariance(x), correlation(x), reconstruct(fit, x))
    expect_identical(serialize(list(x, weights), NULL), before)
  }
})
