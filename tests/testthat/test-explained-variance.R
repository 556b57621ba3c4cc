test_that("the shares of a truncated fit are shares of the total variance", {
  fit <- pca(with_spectrum(40L, 10L, sqrt(10:1)), 3L)
  expect_close(explained_variance(fit), data.frame(
    component = 1:3, sdev = sqrt(10:8), variance = 10:8, proportion = 10:8 / 55,
    cumulative = c(10, 19, 27) / 55
  ))
  expect_close(explained_variance(fit, all = TRUE)$proportion, 10:1 / 55)
})

test_that("shares are true when sdev holds only the components kept", {
  fit <- pca(covmat = diag(c(300, 200, rep(1, 500L))), k = 2L)
  expect_close(explained_variance(fit, all = TRUE)$cumulative, c(0.3, 0.5))
  expect_close(summary(fit)$importance["Cumulative Proportion", ], c(PC1 = 0.3, PC2 = 0.5))
})

test_that("data with no variance has shares of zero", {
  expect_identical(explained_variance(pca(matrix(1, 3L, 2L)))$cumulative, c(0, 0))
})

test_that("summary() holds and prints what it does for prcomp", {
  for (rank in c(2L, 4L)) {
    found <- summary(pca(USArrests, rank. = rank, scale. = TRUE))
    expected <- summary(prcomp(USArrests, rank. = rank, scale. = TRUE))
    # prcomp leaves the components that are not kept unnamed, which broom reads as NA.
    colnames(expected$importance) <- paste0("PC", 1:4)
    expect_close(found$importance, expected$importance)
    expect_identical(printed(found), printed(expected))
  }
})
