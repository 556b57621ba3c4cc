test_that("correlations are those of the variables with the scores, scaled or not", {
  x <- measurements(40L, 6L)
  for (scale in list(TRUE, FALSE, c(1, -2, 3, 4, -5, 6))) {
    fit <- pca(x, 3L, scale. = scale)
    found <- contributions(fit)
    expect_close(found$correlation, as.vector(cor(x, fit$x)), 1e-9)
    expect_close(found$cos2, found$correlation^2)
    expect_close(found$contribution, 100 * as.vector(fit$rotation)^2)
  }
  expect_identical(found$variable, rep(colnames(x), 3L))
  expect_identical(found$component, rep(1:3, each = 6L))
})

test_that("contributions match FactoMineR's, with weights and without scaling too", {
  skip_if_not_installed("FactoMineR")
  weights <- some_weights(32L)
  for (scale in c(TRUE, FALSE)) {
    peer <- FactoMineR::PCA(mtcars, scale, ncp = 3L, row.w = weights, graph = FALSE)$var
    found <- contributions(pca(mtcars, 3L, scale. = scale, weights = weights))
    expect_close(abs(found$correlation), abs(as.vector(peer$cor)), 1e-8)
    expect_close(found$cos2, as.vector(peer$cos2), 1e-8)
    expect_close(found$contribution, as.vector(peer$contrib), 1e-8)
  }
})

test_that("truncation, units and covmat change nothing", {
  fits <- varied_fits()
  expected <- contributions(fits$full$fit, 3L)
  for (name in c("truncated", "huge", "tiny", "columns", "formula")) {
    expect_close(contributions(fits[[name]]$fit), expected, 1e-9, name)
  }
  expect_close(contributions(pca(covmat = cov(fits$full$data), k = 3L)), expected, 1e-9)
})

test_that("what has no variance has no correlation or contribution", {
  x <- cbind(noise(10L, 1L), 5, noise(10L, 1L, 2L))
  found <- contributions(pca(x))
  expect_identical(is.na(found$correlation), rep(c(FALSE, TRUE, FALSE), 3L))
  expect_identical(is.na(found$contribution), rep(c(FALSE, FALSE, TRUE), each = 3L))
  dropped <- pca(x, 1L, scale. = TRUE, constant = "drop")
  expect_identical(contributions(dropped)$variable, c("1", "3"))
  expect_refusal(contributions(pca(x), 4L), "argument", "`k`")
})
