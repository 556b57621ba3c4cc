test_that("each kernel gives the eigenpairs of its centred matrix, by either solver", {
  for (n in c(61L, 403L)) {
    x <- measurements(n, 5L)
    rbf <- rbf_matrix(x, 0.02)
    expected <- reference_kernel_pca(rbf, 4L)
    cubic <- reference_kernel_pca((0.3 * tcrossprod(x) + 2)^3, 4L)
    for (set in instruction_set(all = TRUE)) {
      withr::local_options(prismpca.instruction_set = set)
      fit <- kernel_pca(x, 4, gamma = 0.02)
      expect_identical(fit$solver$method, if (n < 300L) "eigen" else "krylov")
      expect_same_components(fit, expected, info = set)
      expect_same_components(kernel_pca(x, 4, "polynomial", 0.3, offset = 2), cubic, info = set)
    }
    expect_same_components(kernel_pca(rbf, 4, "precomputed"), expected)
    expect_identical(dimnames(fit$x), list(rownames(x), paste0("PC", 1:4)))
  }
})

test_that("fitted and new scores are kernlab's", {
  skip_if_not_installed("kernlab")
  x <- scale(iris[1:4])
  new <- noise(7L, 4L)
  colnames(new) <- colnames(x)
  cases <- list(
    list(kernel_pca(x, 3, gamma = 0.2), kernlab::rbfdot(0.2)),
    list(kernel_pca(x, 3, "polynomial", 0.5, degree = 2), kernlab::polydot(2, 0.5, 1))
  )
  for (case in cases) {
    fit <- case[[1L]]
    theirs <- kernlab::kpca(x, kernel = case[[2L]], features = 3L)
    factors <- diag(sign(colSums(kernlab::rotated(theirs) * fit$x)) / sqrt(150))
    expect_close(fit$sdev^2 * 149 / 150, unname(kernlab::eig(theirs)))
    expect_close(unname(fit$x), unname(kernlab::rotated(theirs)) %*% factors, 1e-9)
    expect_close(unname(predict(fit, new)), unname(kernlab::predict(theirs, new)) %*% factors, 1e-9)
  }
})

test_that("the linear kernel gives pca(), however it is spelt", {
  x <- measurements(320L, 6L)
  for (scale in c(TRUE, FALSE)) {
    plain <- pca(x, 3, scale. = scale)
    fit <- kernel_pca(x, 3, "linear", scale. = scale)
    expect_close(fit$x, plain$x)
    expect_close(predict(fit, x[1:5, ] + 1), predict(plain, x[1:5, ] + 1))
  }
  for (fit in list(fit, kernel_pca(x, 3, "polynomial", 1, degree = 1),
                   kernel_pca(tcrossprod(x), 3, "precomputed"))) {
    expect_close(abs(fit$x), abs(plain$x), 1e-9)
    expect_close(c(fit$sdev, fit$total_variance), c(plain$sdev[1:3], plain$total_variance))
  }
})

test_that("concentric rings separate where PCA cannot", {
  inner <- rep(c(TRUE, FALSE), 200L)
  separates <- function(s) max(s[inner]) < min(s[!inner]) || min(s[inner]) > max(s[!inner])
  x <- rings(400L)
  expect_false(any(apply(pca(x)$x, 2L, separates)))
  expect_false(separates(fitted(lm(inner ~ pca(x)$x))))
  expect_true(separates(fitted(lm(inner ~ kernel_pca(x, 3)$x))))
  for (landmarks in list(NULL, 60)) {
    fit <- withr::with_seed(1L, kernel_pca(x, 1, gamma = 3, landmarks = landmarks))
    expect_true(separates(fit$x))
    expect_true(separates(predict(fit, rings(400L, 7L))))
  }
})

test_that("the default width is the median distance between distinct observations", {
  x <- measurements(80L, 4L)
  expect_close(kernel_pca(x)$kernel$gamma, median(dist(x))^-2)
  expect_close(kernel_pca(x, scale. = TRUE)$kernel$gamma, median(dist(scale(x)))^-2)
  expect_close(kernel_pca(c(rep(0, 90L), rep(2, 10L)), 1)$kernel$gamma, 1 / 4)
  # Evenly spaced rows would all come from one ring.
  x <- rings(1200L)
  expect_close(kernel_pca(x)$kernel$gamma, median(dist(x))^-2, 0.1)
})

test_that("components with no variance have scores of zero", {
  for (n in c(30L, 350L)) {
    x <- measurements(n, 2L)
    repeated <- x[rep(1:3, length.out = n), ]
    fits <- list(
      kernel_pca(x, 5, "linear"), kernel_pca(x, 5, "polynomial", degree = 1),
      kernel_pca(repeated, 5), withr::with_seed(1L, kernel_pca(repeated, 5, landmarks = 20))
    )
    for (fit in fits) {
      expect_identical(fit$sdev > 0, 1:5 <= 2L)
      expect_identical(range(fit$x[, 3:5], predict(fit, x + 1)[, 3:5]), c(0, 0))
    }
    fit <- expect_silent(kernel_pca(tcrossprod(x), 5, "precomputed"))
    expect_identical(range(fit$x[, 3:5], fit$sdev[3:5]), c(0, 0))
    for (fit in list(kernel_pca(matrix(0.1, n, 3L)), kernel_pca(matrix(0.1, n, 3L), landmarks = n),
                     kernel_pca(matrix(0.1, n, n), kernel = "precomputed"))) {
      expect_identical(range(fit$x, fit$sdev, fit$total_variance), c(0, 0))
    }
  }
  expect_identical(kernel_pca(x[1:9, ], 9)$sdev > 0, 1:9 < 9L)
  expect_close(kernel_pca(c(0, 1), 1)$x, cbind(PC1 = c(1, -1) * sqrt((1 - exp(-1)) / 2)))
})

test_that("an eigenvalue repeated more often than the block is wide is found every time", {
  # Distant clusters of equal size have a block-diagonal kernel.
  fit <- kernel_pca(rep(1:15, 40L), 16, gamma = 100)
  expect_close(fit$sdev^2 * 599, c(rep(40, 14L), 0, 0))
  expect_close(unname(crossprod(fit$x)), diag(fit$sdev^2 * 599), 1e-8)
  expect_match(printed(fit), "not unique: PC1 to PC14.", fixed = TRUE)
  expect_close(kernel_pca(noise(400L, 5L), 3, gamma = 1e6)$sdev^2, rep(1 / 399, 3L))
})

test_that("offsets, units, outliers and very wide kernels cost no accuracy", {
  x <- round(measurements(330L, 3L) * 64) / 64
  fit <- kernel_pca(x, 3)
  for (changed in list(x + 1e9, x * 1e150, x * 1e-150)) {
    other <- kernel_pca(changed, 3)
    expect_same_components(other, fit)
    expect_close(predict(other, changed[1:9, ]), fit$x[1:9, ], 1e-8)
  }
  x[1L, ] <- 1e8
  expect_same_components(kernel_pca(x, 3, gamma = 0.1),
                         reference_kernel_pca(rbf_matrix(x, 0.1), 3L))

  x <- x[-1L, ]
  wide <- reference_kernel_pca(expm1(-1e-14 * as.matrix(dist(x))^2), 3L)
  expect_same_components(kernel_pca(x, 3, gamma = 1e-14), wide)
  # The features of (a'b)^2 are the products of pairs, and (m + u)(m + v) - m^2 = m (u + v) + u v.
  features <- do.call(cbind, lapply(1:3, function(j) 1e9 * (x + x[, j]) + x * x[, j]))
  expect_close(kernel_pca(x + 1e9, 3, "polynomial", 1, degree = 2, offset = 0)$sdev,
               reference_pca(features)$sdev[1:3])
  dots <- tcrossprod(x)
  expect_same_components(kernel_pca(dots + 1e9, 3, "precomputed"), reference_kernel_pca(dots, 3L))
})

test_that("every kind of input gives the same fit", {
  x <- counts(70L, 4L)
  fit <- kernel_pca(x + 0, 3)
  for (other in list(kernel_pca(x, 3), kernel_pca(as.data.frame(x), 3),
                     kernel_pca(t(x), 3, observations = "columns"))) {
    expect_close(other$x, fit$x)
  }
  for (kernel in c("rbf", "polynomial")) {
    scaled <- kernel_pca(cbind(x, same = 1L), 3, kernel, scale. = TRUE, constant = "drop")
    expect_close(scaled$x, kernel_pca(scale(x), 3, kernel)$x)
    expect_close(predict(scaled, cbind(x, same = 1L)), scaled$x)
  }
  gappy <- rbind(gap = NA, x)
  expect_refusal(kernel_pca(gappy), "missing", "row `gap`")
  expect_close(kernel_pca(gappy, 3, na.action = na.omit)$x, fit$x)
  for (kernel in c("rbf", "linear")) {
    excluded <- kernel_pca(gappy, 3, kernel, na.action = na.exclude)
    expect_close(excluded$x, rbind(gap = NA, kernel_pca(x, 3, kernel)$x))
    expect_close(predict(excluded, x), excluded$x[-1L, ])
  }
})

test_that("sparse data gives the dense fit, and stays sparse", {
  skip_if_not_installed("Matrix")
  x <- mostly_zero(310L, 400L, 0.02)
  x[, 3L] <- 1e9 + seq_len(310L) %% 3L
  sparse <- methods::as(x, "CsparseMatrix")
  for (landmarks in list(NULL, 250)) {
    fit_to <- function(x, ...) withr::with_seed(1L, kernel_pca(x, 3, landmarks = landmarks, ...))
    dense <- fit_to(x)
    fits <- list(fit_to(sparse), fit_to(methods::as(sparse, "RsparseMatrix")),
                 fit_to(Matrix::t(sparse), observations = "columns"))
    for (fit in fits) {
      expect_same_components(fit, dense)
      expect_s4_class(fit$basis, "sparseMatrix")
      expect_close(predict(fit, x[1:9, ], observations = "rows"), dense$x[1:9, ], 1e-7)
    }
    expect_close(predict(dense, sparse), dense$x, 1e-9)
  }
  expect_same_components(kernel_pca(sparse[, -3L], 3, "poly"), kernel_pca(x[, -3L], 3, "poly"))
  dots <- Matrix::tcrossprod(sparse[, -3L])
  expect_close(kernel_pca(dots, 3, "precomputed")$sdev, pca(x[, -3L])$sdev[1:3], 1e-9)
})

test_that("fits have the same bits for any threads, and leave the random stream alone", {
  x <- measurements(1100L, 8L)
  withr::local_seed(1L)
  before <- .Random.seed
  fit <- kernel_pca(x, 5, threads = 1)
  expect_same_bits(kernel_pca(x, 5, threads = 3), fit)
  expect_identical(predict(fit, x + 1, threads = 3), predict(fit, x + 1, threads = 1))
  expect_identical(.Random.seed, before)
  approximate <- function(seed, threads) {
    withr::with_seed(seed, kernel_pca(x, 3, landmarks = 320, threads = threads))
  }
  expect_same_bits(approximate(1L, 3), approximate(1L, 1))
  expect_false(identical(approximate(2L, 1)$landmarks, approximate(1L, 1)$landmarks))
})

test_that("landmarks give the PCA of the projections on their flat", {
  x <- measurements(450L, 6L)
  for (kernel in c("rbf", "polynomial")) {
    expect_same_components(kernel_pca(x, 3, kernel, landmarks = 1000), kernel_pca(x, 3, kernel))
  }
  exact <- kernel_pca(x, 3, gamma = 0.02)
  fit <- withr::with_seed(1L, kernel_pca(x, 3, gamma = 0.02, landmarks = 100))
  across <- rbf_matrix(x, 0.02, x[fit$landmarks, ])
  # The features' differences from the first landmark's span the flat.
  within <- across[fit$landmarks, -1L] - across[fit$landmarks, 1L]
  within <- within[-1L, ] - rep(within[1L, ], each = 99L)
  expected <- reference_pca((across[, -1L] - across[, 1L]) %*% solve(chol(within)))
  expect_close(fit$sdev, expected$sdev[1:3], 1e-9)
  expect_true(all(fit$sdev < exact$sdev & fit$sdev > 0.95 * exact$sdev))
  expect_close(fit$total_variance, exact$total_variance, 0.01)
  expect_close(predict(fit, x), fit$x)
  expect_identical(fit$basis, x[fit$landmarks, ])
  gappy <- withr::with_seed(1L, kernel_pca(rbind(NA, x), landmarks = 100, na.action = na.omit))
  expect_identical(gappy$landmarks, fit$landmarks + 1L)
})

test_that("landmarks fit 200,000 rows without holding their kernel values", {
  x <- rings(200000L)
  withr::local_seed(1L)
  used <- peak_memory(fit <- kernel_pca(x, 1, gamma = 3, landmarks = 100, threads = 2))
  expect_lt(used, 200000 * 100 * 8 / 4)
  expect_gt(abs(cor(fit$x[, 1L], rep(0:1, 100000L))), 0.98)
})

test_that("long fits can be stopped", {
  outcomes <- in_new_session(function() {
    Sys.setLanguage("en")
    # The byte compiler would swallow a time limit that struck while it ran.
    compiler::enableJIT(0L)
    x <- matrix(sin(seq_len(9973L)^2), 9973L, 4000L)
    stopped <- function(code) {
      on.exit(setTimeLimit())
      setTimeLimit(elapsed = 0.1, transient = TRUE)
      tryCatch(class(code), error = conditionMessage)
    }
    tall <- matrix(sin(seq_len(4e6)^1.5), ncol = 20L)
    c(stopped(kernel_pca(tall, landmarks = 1000, threads = 2)),
      stopped(random_projection(x, 4000, threads = 1)))
  })
  expect_match(outcomes, "time limit")
})
