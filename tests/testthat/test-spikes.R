test_that("variances and cosines match simulation, where the sample's variances do not", {
  for (shape in list(c(150, 300), c(400, 100), c(60, 600))) {
    strength <- c(10, 3) * sqrt(shape[[2]] / shape[[1]])
    runs <- rowMeans(vapply(1:30, function(seed) {
      x <- spiked(shape[[1]], shape[[2]], strength, seed)
      fit <- pca(2 * x, k = 2)
      found <- spikes(fit, k = 2)
      true_cosine <- abs(colSums(fit$rotation * attr(x, "axes")))
      c(found$variance / 4, found$cosine, true_cosine, fit$sdev[1:2]^2 / 4,
        attr(found, "noise_variance") / 4)
    }, double(9)))
    expect_lt(max(abs(runs[1:2] / (1 + strength) - 1)), 0.07)
    expect_lt(max(abs(runs[3:4] - runs[5:6])), 0.03)
    expect_gt(runs[[8]] / (1 + strength[[2]]), 1.12)
    expect_close(runs[[9]], 1, 0.01)
  }
})

test_that("there is a row for each real component", {
  x <- in_units(noise(200, 100), c(4, 3, rep(1, 98)))
  found <- spikes(pca(x))
  expect_named(found, c("component", "variance", "cosine"))
  expect_identical(found$component, 1:2)
  expect_close(spikes(pca(covmat = cov.wt(x))), found)
  expect_close(spikes(pca(x, denominator = "n")), found)
  expect_close(spikes(pca(x * 1e140))$variance / 1e280, found$variance)
  expect_identical(nrow(spikes(pca(noise(200, 100)))), 0L)
  expect_identical(spikes(pca(x), k = 8)$cosine[[8]], 0)
  exact <- spikes(pca(with_spectrum(30, 12, 3:2)))
  expect_close(c(exact$variance, exact$cosine), c(9, 4, 1, 1))
})

test_that("a truncated fit gives the same estimates, or says what it may lack", {
  x <- spiked(520, 600, c(20, 10, 6))
  expected <- spikes(pca(x, rank. = 1))
  expect_close(spikes(pca(x, k = 5)), expected, 1e-7)
  expect_close(expect_silent(spikes(pca(x, k = 3))), expected, 1e-7)
  expect_warning(spikes(pca(x, k = 2)), class = "prismpca_warning_truncated")
})

test_that("noise that is not white gives the automatic rank and a warning", {
  x <- in_units(spiked(1000, 60, c(20, 10)), seq(0.7, 1.4, length.out = 60))
  expect_warning(found <- spikes(pca(x)), class = "prismpca_warning_noise")
  expect_identical(nrow(found), 2L)
  expect_warning(expect_identical(nrow(spikes(pca(USArrests, scale. = TRUE))), 1L), "be white")
  expect_refusal(spikes(pca(x, k = 5)), "fit", "be white", "`k`")
})

test_that("bad input is refused", {
  expect_refusal(spikes(mtcars), "argument", "a fit")
  expect_refusal(spikes(pca(mtcars), k = 11), "argument", "from 0 to 10")
  expect_refusal(spikes(pca(mtcars, weights = 1:32)), "argument", "weights")
  expect_refusal(spikes(pca(covmat = cov(mtcars))), "fit", "n.obs")
})

test_that("a fit with too few loadings is not said to have uneven noise", {
  fit <- pca(spiked(200, 50, c(30, 20)), k = 1)
  expect_refusal(spikes(fit), "fit", "loadings of 2 components, but the fit has 1")
  expect_refusal(choose_rank(fit), "fit", "loadings of 2 components, but the fit has 1")
})
