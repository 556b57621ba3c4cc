test_that("arguments are checked, and those that the kernel has no use for are refused", {
  x <- measurements(20L, 3L)
  expect_refusal(kernel_pca(), "argument", "`x`")
  expect_refusal(kernel_pca(x, 21), "argument", "`k`", "from 1 to 20")
  expect_refusal(kernel_pca(x, kernel = "laplace"), "argument", "`kernel`", "\"rbf\"")
  expect_refusal(kernel_pca(x, gamma = 0), "argument", "`gamma` must be a positive number")
  expect_refusal(kernel_pca(x, 2, "polynomial", degree = 1.5), "argument", "`degree`")
  expect_refusal(kernel_pca(x, 2, "polynomial", offset = NA), "argument", "`offset`")
  expect_refusal(kernel_pca(x, landmarks = 2.5), "argument", "`landmarks`")
  expect_refusal(kernel_pca(x, 5, landmarks = 5), "argument", "more than `k`, which is 5")
  expect_refusal(kernel_pca(x, gama = 1), "argument", "Did you mean `gamma`?")
  expect_refusal(kernel_pca(x, degree = 2), "argument", "`degree` with `kernel = \"rbf\"`")
  expect_refusal(kernel_pca(x, 2, "linear", 1, landmarks = 9), "argument", "`gamma` or `landmarks`")
  expect_refusal(kernel_pca(diag(3), 2, "precomputed", scale. = TRUE), "argument", "`scale.`")
})

test_that("bad data is refused as pca() refuses it", {
  x <- measurements(20L, 3L)
  expect_refusal(kernel_pca(iris), "type", "`Species`")
  expect_refusal(kernel_pca(x[1L, , drop = FALSE], 1), "shape", "only one row")
  expect_refusal(kernel_pca(x[0L, ]), "shape", "no rows")
  expect_refusal(kernel_pca(replace(x, 22L, Inf)), "infinite", "row `r2`, column `v2`")
  expect_refusal(kernel_pca(cbind(x, same = 1), scale. = TRUE), "constant", "`same`")
  for (landmarks in list(NULL, 20)) {
    expect_refusal(kernel_pca(x * 1e100, 2, "polynomial", landmarks = landmarks), "range", "large")
  }
})

test_that("a fit that is too large is refused at once, with its size and the way out", {
  withr::local_options(prismpca.max_memory = 2e9)
  x <- noise(200000L, 1L)
  expect_refusal(kernel_pca(x), "memory", "200,000 observations", "160.5 GB", "`landmarks = 1000`")
  expect_refusal(kernel_pca(x, landmarks = 50000), "memory", "fewer `landmarks`")
})

test_that("a precomputed kernel must be square, symmetric and complete", {
  values <- rbf_matrix(noise(30L, 2L), 1)
  fit_to <- function(values) kernel_pca(values, 2, "precomputed")
  expect_refusal(fit_to(values[, -1L]), "shape", "square", "30 x 29")
  expect_refusal(fit_to(replace(values, cbind(4L, 9L), 2)), "argument", "symmetric", "4", "9")
  expect_refusal(fit_to(replace(values, 2L, NA)), "missing", "kernel matrix", "row 2, column 1")
  expect_refusal(fit_to(dist(1:5)), "type", "not distances")
  expect_same_components(fit_to(values + 1e-14 * noise(30L, 30L)), fit_to(values))
})

test_that("an indefinite kernel gets a clear message, and its positive components", {
  for (n in c(40L, 330L)) {
    x <- noise(n, 3L)
    values <- tanh(tcrossprod(x) - 1)
    expect_warning(fit <- kernel_pca(values, 2, "precomputed"), "indefinite.*negative eigenvalue",
                   class = "prismpca_warning_indefinite")
    expected <- reference_kernel_pca(values, 2L)
    expect_close(unname(fit$x), expected$x, 1e-7)
    expect_identical(fit$total_variance, NA_real_)
    expect_refusal(kernel_pca(as.matrix(dist(x))^2, 2, "precomputed"), "indefinite",
                   "no positive eigenvalue", "`-d^2 / 2`")
    expect_warning(kernel_pca(x, 2, "polynomial", offset = -1),
                   class = "prismpca_warning_indefinite")
    expect_silent(kernel_pca(signif(rbf_matrix(x, 0.1), 7L), 2, "precomputed"))
  }
  expect_warning(kernel_pca(x, 2, "polynomial", offset = -1, landmarks = n),
                 class = "prismpca_warning_indefinite")
  expect_refusal(kernel_pca(diag(c(3, 2, -1, -2, -3)), 5, "precomputed"), "indefinite",
                 "PC4 would have a negative variance", "`k = 2`")
})
