shrinkers <- c("nonlinear", "ledoit_wolf", "oas")

smallest_eigenvalue <- function(s) min(eigen(s, symmetric = TRUE, only.values = TRUE)$values)

test_that("the linear methods agree with scikit-learn", {
  # From LedoitWolf and OAS in scikit-learn 1.9.0: the intensity, two entries and the norm.
  cases <- list(
    list(40, 6, "ledoit_wolf", c(0.216789929091872, 223.693994257761, 71.5942115943006,
                                 701.255008036926)),
    list(40, 6, "oas", c(0.270545435318147, 224.798412332244, 66.680353575774, 687.242309552407)),
    list(10, 25, "ledoit_wolf", c(0.700975221725253, 194.77909688617, 19.526318021341,
                                  1257.64799278269)),
    list(10, 25, "oas", c(0.851728222211265, 208.76222159685, 9.6821470896044, 1149.94258824342))
  )
  value <- function(i, j) (i^2 * j + 7 * i * j^2 + 3 * i) %% 23 * (1 + j %% 3) + i %% 5 * 4
  for (case in cases) {
    s <- shrink_covariance(outer(seq_len(case[[1]]), seq_len(case[[2]]), value), case[[3]])
    found <- c(attr(s, "shrinkage"), s[1, 1], s[2, 5], norm(s, "F"))
    expect_close(found / case[[4]], rep(1, 4), 1e-13)
  }
})

test_that("the kernel's transform is its defining integral, near and far", {
  for (u in c(-1e7, -40, -1.5, 1, 3, 29.9, 30.1)) {
    integral <- integrate(function(t) 0.75 * (1 - t^2) / (t - u), -1, 1, rel.tol = 1e-12)$value
    expect_close(kernel_stieltjes(u) / integral, 1 + 0i, 1e-9)
  }
  inside <- function(part) {
    integrand <- function(t) part(0.75 * (1 - t^2) / (t - 0.4 - 1e-3i))
    integrate(integrand, -1, 1, subdivisions = 1e4)$value
  }
  expect_close(kernel_stieltjes(0.4), complex(real = inside(Re), imaginary = inside(Im)), 2e-3)
})

test_that("nonlinear shrinkage beats linear on a spread spectrum, and nears the oracle", {
  for (shape in list(c(300, 100), c(100, 200))) {
    truth <- rep(c(1, 1, 3, 20), length.out = shape[[2]])
    losses <- rowMeans(vapply(1:5, function(seed) {
      x <- in_units(noise(shape[[1]], shape[[2]], seed), sqrt(truth))
      axes <- eigen(cov(x), symmetric = TRUE)$vectors
      estimates <- c(lapply(shrinkers, shrink_covariance, x = x),
                     list(axes %*% (t(axes) * colSums(axes^2 * truth))))
      vapply(estimates, function(s) sum((s - diag(truth))^2), 0)
    }, double(4)))
    expect_lt(losses[[1]], 0.97 * min(losses[2:3]))
    expect_lt(losses[[1]], 1.15 * losses[[4]])
  }
})

test_that("every method is symmetric and positive definite, whatever the shape", {
  for (p in c(1, 2, 28, 29, 30, 31, 90, 400)) for (method in shrinkers) {
    s <- suppressWarnings(shrink_covariance(measurements(30, p), method), "prismpca_warning")
    expect_identical(c(s), c(t(s)))
    expect_gt(smallest_eigenvalue(s), 1e-6)
  }
})

test_that("nonlinear shrinkage keeps the total variance of very wide data", {
  expect_close(mean(diag(shrink_covariance(noise(20, 1000)))), 1, 0.1)
  expect_close(c(shrink_covariance(1:20)), var(1:20))
})

test_that("offsets, extreme units and threads change nothing", {
  x <- counts(200, 150)
  for (method in shrinkers) {
    s <- shrink_covariance(x, method, threads = 1)
    expect_identical(shrink_covariance(x, method, threads = 3), s)
    expect_close(shrink_covariance(x + 1e12, method), s, 1e-9)
    expect_close(shrink_covariance(x * 1e140, method) / 1e280, s, 1e-9)
    expect_close(shrink_covariance(x * 1e-140, method) / 1e-280, s, 1e-9)
  }
})

test_that("with scale., each variable's unit passes through", {
  x <- measurements(40, 6)
  units <- 10^c(-8, -2, 0, 1, 3, 9)
  for (method in shrinkers) {
    expect_close(shrink_covariance(in_units(x, units), method, scale. = TRUE) / outer(units, units),
                 shrink_covariance(x, method, scale. = TRUE), 1e-9)
  }
})

test_that("the result feeds pca(), and keeps the sample's axes", {
  x <- measurements(40, 60)
  for (method in shrinkers) {
    fit <- pca(covmat = shrink_covariance(x, method), k = 2)
    expect_close(fit$rotation, pca(x, k = 2)$rotation, 1e-8)
  }
})

test_that("where the nonlinear formula fails, OAS stands in with a warning", {
  x <- measurements(30, 5)
  cases <- list(
    "13 observations" = x[1:12, ], "constant in column `one`" = cbind(x, one = 1),
    "rank 5, not 6" = cbind(x, x[, 1] - x[, 2]), "rank 19, not 20" = noise(20, 40)[c(1:20, 1), ]
  )
  for (cause in names(cases)) {
    expect_warning(s <- shrink_covariance(cases[[cause]]), cause, class = "prismpca_warning")
    expect_identical(s, shrink_covariance(cases[[cause]], "oas"))
  }
  expect_warning(shrink_covariance(x[1:2, ], "ledoit_wolf"), "singular")
})

test_that("bad input is refused", {
  expect_refusal(shrink_covariance(iris), "type", "Species")
  expect_refusal(shrink_covariance(airquality), "missing")
  expect_identical(shrink_covariance(airquality, na.action = na.omit),
                   shrink_covariance(na.omit(airquality)))
  expect_refusal(shrink_covariance(matrix(1, 20, 3)), "constant")
  expect_refusal(shrink_covariance(noise(1, 3)), "shape", "only one row")
  expect_refusal(shrink_covariance(mtcars, "stein"), "argument", "ledoit_wolf")
  expect_refusal(shrink_covariance(mtcars, methd = "oas"), "argument", "`method`")
  expect_refusal(shrink_covariance(matrix(0, 2, 2e6)), "memory", "2,000,000 variables")
})

test_that("a row that nearly repeats another does not collapse the estimate", {
  x <- noise(50, 200)
  x <- rbind(x, x[1L, ] + 1e-4 * noise(1, 200, 2L))
  expect_warning(s <- shrink_covariance(x), "nearly repeat", class = "prismpca_warning_shrinkage")
  expect_close(range(eigen(s, TRUE, TRUE)$values), c(1, 1), 0.5)
})

test_that("nearly square data keeps its smallest eigenvalues, and its small units", {
  for (p in 97:102) {
    for (seed in 1:3) {
      values <- eigen(shrink_covariance(noise(100, p, seed)), only.values = TRUE)$values
      expect_gt(min(values), 0.4)
    }
  }
  x <- noise(40, 33)
  x[, 1L] <- x[, 1L] * 1e-4
  expect_lt(abs(log10(shrink_covariance(x)[1L, 1L] / 1e-8)), 1)
})
