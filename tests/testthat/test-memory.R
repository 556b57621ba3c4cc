test_that("tall and wide data of any storage take under a quarter of their size to fit", {
  # The C library maps blocks of this size afresh, so a copy can't hide in memory freed earlier.
  values <- rep_len(drop(noise(100003L, 1L)), 1e7)
  expect_no_copy <- function(x, code) {
    size <- as.double(object.size(x))
    used <- peak_memory(result <- code) - as.double(object.size(result))
    expect_lt(used / size, 0.25, label = deparse1(substitute(code)))
  }
  tall <- matrix(values, ncol = 100L)
  expect_gt(peak_memory(tall + 1), 7e7)
  expect_no_copy(tall, fit <- pca(tall, 2L, scale. = TRUE, threads = 2L))
  expect_no_copy(tall, pca(tall, 2L, method = "svd", threads = 2L))
  expect_no_copy(tall, pca(tall, 2L, observations = "columns", threads = 2L))
  expect_no_copy(tall, pca(tall, 2L, weights = seq_len(1e5), threads = 2L))
  expect_no_copy(tall, predict(fit, tall, threads = 2L))
  expect_no_copy(tall, covariance(tall, threads = 2L))
  expect_no_copy(tall, center(tall, threads = 2L))
  frame <- as.data.frame(tall)
  expect_no_copy(frame, pca(frame, 2L, threads = 2L))
  expect_no_copy(frame, pca(~ . - V1, frame, k = 2L, threads = 2L))
  tall[5L, 5L] <- NA
  expect_no_copy(tall, pca(tall, 2L, na.action = na.omit, threads = 2L))
  wide <- matrix(values, nrow = 100L)
  expect_no_copy(wide, pca(wide, 2L, threads = 2L))
  whole <- matrix(as.integer(100 * values), ncol = 200L)
  expect_no_copy(whole, pca(whole, 2L, threads = 2L))
  flags <- whole > 0L
  expect_no_copy(flags, pca(flags, 2L, threads = 2L))
})

test_that("a result too large for any machine is refused at once, with its size", {
  x <- noise(2L, 2e6)
  expect_refusal(covariance(x), "memory", "2,000,000 x 2,000,000", "32 TB", "`pca(x, k = )`")
  expect_refusal(correlation(x), "memory", "32 TB")
})

test_that("a job over the memory limit is refused, and the argument it names avoids that", {
  x <- noise(20000L, 10L)
  fit <- pca(x)
  withr::local_options(prismpca.max_memory = 1e6)
  expect_refusal(pca(x), "memory", "20,000 x 10", "1.6 MB", "`k`", "retx = FALSE")
  expect_close(pca(x, k = 2L)$x, fit$x[, 1:2])
  expect_close(pca(x, retx = FALSE)$rotation, fit$rotation)
  expect_refusal(center(x), "memory", "1.6 MB")
  expect_refusal(predict(fit, x), "memory", "1.6 MB")
  expect_refusal(reconstruct(fit), "memory", "1.6 MB")
  expect_refusal(pca(covmat = diag(400L)), "memory", "`covmat`")
})

test_that("a result whose size depends on the spectrum is refused once that is known", {
  x <- matrix(drop(noise(1009L, 1L))[seq_len(1.2e7) %% 1009L + 1L], ncol = 8L)
  withr::local_options(prismpca.max_memory = 5e7)
  expect_refusal(pca(x, variance = 0.99), "memory", "96 MB", "`k`")
})

test_that("the memory limit must be a positive number", {
  withr::local_options(prismpca.max_memory = "8 GB")
  expect_refusal(pca(noise(20000L, 10L)), "argument", "prismpca.max_memory")
})

test_that("integers whose products pass 2^31 are right", {
  x <- cbind(c(1L, -1L, 1L, 0L) * .Machine$integer.max, c(50000L, 70000L, 2000000000L, 46341L))
  expect_close(covariance(x), cov(x + 0))
  expect_accurate_fit(pca(x), x)
  expect_accurate_fit(pca(x, center = FALSE), x, center = FALSE)
})

test_that("more than 2^31 cells are right", {
  skip_if_not(Sys.getenv("PRISMPCA_TEST_LARGE") == "true", "PRISMPCA_TEST_LARGE is not \"true\"")
  # The data is copies of one block, so it has that block's covariance and scores.
  block <- unname(counts(1000L, 65L))
  copies <- 34000L
  x <- block[rep.int(1:1000, copies), ]
  expect_gt(length(x) - nrow(x), 2^31)
  expected <- pca(block, 2L, denominator = "n")
  fit <- pca(x, 2L, denominator = "n")
  expect_close(fit[1:4], expected[1:4], 1e-9)
  expect_close(fit$x[nrow(x) - 999:0, ], expected$x, 1e-9)
  x[nrow(x), 65L] <- NA
  expect_refusal(pca(x, 2L), "missing", "row 34000000, column 65")
})
