rules <- c("auto", "tracy_widom", "gavish_donoho", "parallel")
shapes <- list(tall = c(200, 20), square = c(50, 50), wide = c(20, 200))

test_that("pure noise of any scale has rank 0 in about 95% of runs", {
  for (shape in shapes) for (method in c("auto", "tracy_widom")) {
    ranks <- vapply(1:200, function(seed) {
      rank_of(noise(shape[[1]], shape[[2]], seed) * 10^(seed %% 41 - 20), method)
    }, 0L)
    expect_gte(mean(ranks == 0), 0.9)
    expect_lte(mean(ranks == 0), 0.99)
  }
})

test_that("parallel analysis holds its level for skewed noise", {
  withr::local_seed(1)
  ranks <- replicate(300, rank_of(matrix(rexp(240)^2, 30), "parallel", permutations = 19))
  expect_lt(abs(mean(ranks == 0) - 0.95), 0.03)
})

test_that("spikes well above the threshold are all found", {
  withr::local_seed(1)
  for (shape in list(c(500, 50), c(120, 120), c(50, 500))) for (method in rules) {
    x <- spiked(shape[[1]], shape[[2]], c(14, 11, 8) * sqrt(shape[[2]] / shape[[1]]))
    expect_identical(rank_of(x, method, level = 0.99), 3L, info = method)
  }
})

test_that("the noise level is estimated", {
  x <- 3 * spiked(400, 200, c(50, 20, 10))
  for (method in rules[2:3]) for (data in list(x, t(x))) {
    expect_close(choose_rank(data, method)$noise_variance, 9, 0.04)
  }
})

test_that("the laws match RMTstat, and the threshold matches Gavish and Donoho's", {
  law <- bulk_law(list(df = 400, p = 100), 0)
  at <- c(50, 256, 400)
  expect_close(law$below[at], RMTstat::pmp(law$values[at], svr = 4), 1e-4)
  # For a square matrix, they give 2.858 times the median singular value.
  choice <- choose_rank(noise(101, 100), "gavish_donoho")
  expect_close(sqrt(choice$threshold) / median(sqrt(choice$values)), 2.858, 2e-4)
})

test_that("uneven noise fools the plain tests, but not the automatic rule", {
  x <- in_units(noise(2000, 200), seq(0.8, 1.25, length.out = 200))
  plain <- choose_rank(x, "tracy_widom")
  expect_gt(plain$rank, 20)
  expect_match(printed(plain), "may be far too high")
  expect_identical(choose_rank(x)[c("rank", "method")], list(rank = 0L, method = "tracy_widom"))
})

test_that("evening out finds weak components under strong ones", {
  signal <- spiked(600, 60, c(3000, 200, 10, 4)) - noise(600, 60)
  choice <- choose_rank(signal + in_units(noise(600, 60), seq(0.5, 2, length.out = 60)))
  expect_identical(choice$rank, 4L)
  expect_match(printed(choice), "Rank 4, by Tracy-Widom tests at the 5% level. With the variables'")
})

test_that("the USPS threes go to parallel analysis", {
  threes <- read.csv(test_data("usps/train.3"), header = FALSE)
  expect_gt(rank_of(threes, "tracy_widom"), 250)
  choice <- choose_rank(threes)
  expect_true(choice$rank %in% 20:40)
  expect_match(printed(choice), "by parallel analysis.*does not follow the Marchenko-Pastur law")
})

test_that("a smooth spectrum, outliers and few variables go to parallel analysis", {
  expect_match(choose_rank(with_spectrum(200, 60, 0.9^(1:60)))$reason, "does not follow")
  x <- noise(300, 40)
  x[7, 1:4] <- 15
  expect_match(choose_rank(x)$reason, "few observations")
  expect_match(printed(choose_rank(iris[1:4])), "Rank 1, by parallel analysis.*too few")
})

test_that("data without noise has its exact rank", {
  x <- with_spectrum(60, 30, c(100, 1, 1, 1e-4))
  for (method in rules[1:3]) expect_identical(rank_of(x, method), 4L)
})

test_that("offsets, units, constants, layout and gaps do not change the rank", {
  x <- round(100 * spiked(120, 40, c(12, 8)))
  for (method in rules) {
    rank <- function(...) withr::with_seed(1, rank_of(..., method = method))
    expect_identical(
      c(rank(x + 1e12), rank(x * 1e140), rank(x * 1e-140), rank(cbind(x, matrix(1, 120, 50))),
        rank(t(x), observations = "columns"), rank(rbind(x, NA), na.action = na.omit),
        rank(x, scale. = TRUE), rank(x + 40, center = FALSE) - 1L),
      rep(2L, 8), info = method
    )
  }
  expect_close(choose_rank(in_units(x, 10^seq(-200, 190, 10))), choose_rank(x), 1e-9)
})

test_that("only parallel analysis uses the random stream, and threads change no bit", {
  withr::local_seed(1)
  before <- .Random.seed
  for (method in rules[1:3]) choose_rank(USArrests, method)
  expect_identical(.Random.seed, before)
  for (x in list(spiked(300, 60, 9), spiked(40, 500, 30))) {
    run <- function(seed, ...) withr::with_seed(seed, choose_rank(x, "parallel", ...))
    expected <- run(1, threads = 1)
    expect_identical(run(1, threads = 3), expected)
    expect_false(identical(run(2)$threshold, expected$threshold))
    # With little memory, the threads share one copy.
    shared <- withr::with_options(list(prismpca.max_memory = 1e6), run(1, threads = 3))
    expect_identical(shared, expected)
  }
})

test_that("the permutations' eigenvalues are those of shuffles made in R", {
  withr::local_seed(1)
  x <- measurements(40, 6)
  largest <- replicate(400, eigen(cov(apply(x, 2, sample)), only.values = TRUE)$values[[1]])
  choice <- choose_rank(x, "parallel", level = 0.5, permutations = 999)
  expect_close(choice$threshold[[1]], median(largest), 0.02)
})

test_that("a whole fit gives the answer of its data", {
  uneven <- in_units(spiked(150, 30, c(20, 9)), 1:30)
  for (x in list(uneven, spiked(30, 90, 40), cbind(mtcars[1:6], one = 1))) for (method in rules) {
    run <- function(x) withr::with_seed(1, choose_rank(x, method))
    expect_close(run(pca(x)), run(x), 1e-8)
    expect_close(run(pca(t(x), observations = "columns", denominator = "n")), run(x), 1e-8)
  }
  expected <- choose_rank(uneven)
  expect_close(choose_rank(pca(uneven, retx = FALSE, scale. = TRUE)), expected, 1e-8)
  expect_close(choose_rank(pca(covmat = cov.wt(uneven))), expected, 1e-8)
  expect_close(choose_rank(pca(~., as.data.frame(rbind(uneven, NA)), na.action = na.exclude)),
               expected, 1e-8)
})

test_that("a truncated fit serves wherever the method allows", {
  x <- spiked(600, 520, c(20, 10, 6))
  fit <- pca(x, k = 6)
  expect_length(fit$sdev, 6)
  expect_close(choose_rank(fit, "tracy_widom")$threshold, choose_rank(x, "tracy_widom")$threshold,
               1e-7)
  expect_identical(rank_of(fit), 3L)
  expect_refusal(choose_rank(fit, "gavish_donoho"), "fit", "median of all 520", "`rank.`")
  expect_identical(rank_of(pca(x, rank. = 1), "gavish_donoho"), 3L)
  expect_refusal(choose_rank(fit, "parallel"), "fit", "Pass the data")
  expect_refusal(choose_rank(pca(x, k = 2), "tracy_widom"), "fit", "`k` above 2")
  uneven <- in_units(noise(100, 500), seq(0.6, 1.4, length.out = 500))
  expect_refusal(choose_rank(pca(uneven, k = 30)), "fit", "Pass the data")
})

test_that("what the laws do not cover is refused", {
  x <- spiked(30, 40, 20)
  expect_refusal(choose_rank(pca(x, weights = 1:30)), "argument", "unequal `weights`")
  expect_identical(rank_of(pca(x, weights = rep(2, 30))), rank_of(x))
  expect_refusal(choose_rank(pca(covmat = cov(x))), "fit", "n.obs")
  shrunk <- list(cov = shrink_covariance(x), n.obs = 30)
  expect_refusal(choose_rank(pca(covmat = shrunk)), "fit", "too high a rank")
  expect_refusal(choose_rank(pca(iris[1:4], retx = FALSE)), "fit", "too few eigenvalues")
  for (small in list(x[, 1], x[1:2, ], x[1, , drop = FALSE], 0 * x)) {
    expect_refusal(choose_rank(small), "shape", "Too little varies")
  }
})

test_that("bad arguments are refused", {
  expect_refusal(choose_rank(mtcars, "kaiser"), "argument", "tracy_widom")
  expect_refusal(choose_rank(mtcars, level = 0.05), "argument", "use 0.95")
  expect_refusal(choose_rank(mtcars, permutations = 10), "argument", "from 19")
  expect_refusal(choose_rank(mtcars, levle = 0.9), "argument", "`level`")
  expect_refusal(choose_rank(pca(mtcars), scale = TRUE), "argument", "`scale.` with a fit")
  expect_refusal(choose_rank(prcomp(mtcars)), "argument", "a fit from `pca()`")
  withr::local_options(prismpca.max_memory = 1e5)
  expect_refusal(choose_rank(noise(5000, 10), "parallel"), "memory", "dense copy")
  expect_refusal(choose_rank(noise(200, 200)), "memory", "all 200 eigenvalues")
})

test_that("the plot sets the spectrum against the law", {
  choice <- choose_rank(spiked(400, 100, c(9, 4)))
  drawn <- drawing(plot(choice))("C_plotXY")
  expect_identical(drawn[[2]][[1]]$y, choice$values)
  expect_close(drawn[[3]][[1]]$y, choice$values[-(1:2)], 0.02)
  bars <- drawing(plot(choice, "histogram"))("C_rect")[[1]]
  expect_close(sum((bars[[3]] - bars[[1]]) * bars[[4]]), 1)
  noiseless <- choose_rank(with_spectrum(30, 12, 2:1))
  expect_identical(drawing(plot(noiseless))("C_plotXY")[[2]][[1]]$y, noiseless$values[1:2])
  expect_refusal(plot(noiseless, "histogram"), "fit", "noise")
})

test_that("observations that are noisier than the rest are not components", {
  for (shape in list(c(60, 300), c(300, 60))) {
    n <- shape[[1L]]
    p <- shape[[2L]]
    uneven <- noise(n, p) * seq(0.5, 2, length.out = n)
    expect_gt(rank_of(uneven, "tracy_widom"), 2L)
    expect_identical(rank_of(uneven), 0L)
    expect_identical(rank_of(pca(uneven + 1e9)), 0L)
    x <- uneven + spiked(n, p, c(60, 40), 2L) - noise(n, p, 2L)
    expect_identical(rank_of(x), 2L)
    x[cbind(1:20, 1:20)] <- NA
    expect_identical(ncol(pca(x, k = "auto", impute = "mean")$x), 2L)
    expect_identical(rank_of(x, na.action = na.omit), 2L)
  }
  # Multivariate t noise has uncorrelated variables.
  withr::local_seed(1)
  ranks <- replicate(20, rank_of(matrix(rnorm(1e4), 200) / sqrt(rchisq(200, 5))))
  expect_lte(sum(ranks > 0L), 3L)
})
