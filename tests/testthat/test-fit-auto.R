test_that("k = \"auto\" fits the components that choose_rank() finds, and says how", {
  x <- spiked(200, 50, c(15, 9, 6))
  fit <- pca(x, k = "auto")
  expect_same_fit(fit, pca(x, k = 3))
  expect_identical(fit$rank_choice, choose_rank(x))
  expect_identical(choose_rank(fit), fit$rank_choice)
  expect_identical(nrow(spikes(fit)), 3L)
  expect_match(printed(fit), "Rank 3, by Tracy-Widom tests")
})

test_that("it works with every way of giving the data", {
  x <- spiked(200, 50, c(15, 9, 6))
  fits <- list(
    pca(~., as.data.frame(rbind(x, NA)), k = "auto"), pca(covmat = cov.wt(x), k = "auto"),
    pca(t(x), "auto", observations = "columns", denominator = "n", retx = FALSE),
    pca(cbind(x, 1), "auto", scale. = TRUE, constant = "drop")
  )
  for (fit in fits) expect_identical(ncol(fit$rotation), 3L)
})

test_that("it leaves the random stream alone, even for parallel analysis", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_match(printed(pca(iris[1:4], k = "auto")), "Rank 1, by parallel analysis")
  expect_identical(.Random.seed, before)
})

test_that("rank 0 and conflicting arguments are errors", {
  expect_refusal(pca(noise(100, 30), k = "auto"), "rank", "no component", "give `k` as a number")
  expect_refusal(pca(mtcars, k = "auto", variance = 0.9), "argument", "`variance`")
  expect_refusal(pca(mtcars, k = "auto", weights = 1:32), "argument", "`weights`")
  expect_refusal(pca(covmat = cov(mtcars), k = "auto"), "fit", "n.obs")
  expect_refusal(pca(mtcars, k = "best"), "argument", "k = \"auto\"")
})

test_that("it takes gaps filled with means, but not gaps filled by assuming a rank", {
  x <- spiked(200, 50, c(15, 9))
  x[seq(1, length(x), by = 37)] <- NA
  expect_identical(ncol(pca(x, k = "auto", impute = "mean")$rotation), 2L)
  expect_identical(rank_of(pca(x, impute = "mean")), 2L)
  expect_refusal(pca(x, k = "auto", impute = "lowrank"), "argument", "assumes a rank")
  expect_refusal(spikes(pca(x, k = 2, impute = "lowrank")), "argument", "assumes a rank")
})
