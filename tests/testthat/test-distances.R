test_that("T-squared and Q match a direct calculation, for fitted and new rows", {
  x <- measurements(60L, 8L)
  new <- measurements(2L, 8L, seed = 5L)
  oracle <- prcomp(x, scale. = TRUE)
  fits <- list(pca(x, 3L, scale. = TRUE), pca(x, scale. = TRUE))
  for (fit in fits) {
    for (data in list(NULL, new)) {
      scores <- unname(predict(oracle, if (is.null(data)) x else data))
      found <- distances(fit, data, k = 3L)
      expect_close(found$t2, mahalanobis(scores[, 1:3], 0, diag(oracle$sdev[1:3]^2)))
      expect_close(found$q, rowSums(scores[, 4:8]^2), 1e-9)
    }
  }
  expect_identical(rownames(distances(fits[[1L]])), rownames(x))
})

test_that("a fit that has only its leading standard deviations gives the same distances", {
  fits <- varied_fits()
  expect_close(distances(fits$truncated$fit), distances(fits$full$fit, k = 3L), 1e-9)
})

test_that("the data gives the same distances as the fit made from it, for every kind of fit", {
  fits <- varied_fits()
  for (name in names(fits)) {
    action <- if (name == "omitted") na.omit else na.exclude
    own <- distances(fits[[name]]$fit, k = 2L)
    again <- distances(fits[[name]]$fit, fits[[name]]$data, 2L, na.action = action)
    expect_close(again$t2, own$t2, 1e-9, name)
    expect_close(again$q / max(own$q, na.rm = TRUE), own$q / max(own$q, na.rm = TRUE), 1e-9, name)
    expect_true(all(is.finite(c(own$t2_limit, own$q_limit)) & own$q_limit > 0), info = name)
  }
  expect_identical(which(is.na(distances(fits$excluded$fit)$outlier)), c(3L, 17L))
})

test_that("distances agree with FactoMineR's coordinates and distances", {
  skip_if_not_installed("FactoMineR")
  weights <- some_weights(32L)
  peer <- FactoMineR::PCA(mtcars, ncp = 3L, row.w = weights, graph = FALSE)
  found <- distances(pca(mtcars, 3L, scale. = TRUE, weights = weights, denominator = "n"))
  expect_close(found$t2, unname(drop(peer$ind$coord^2 %*% (1 / peer$eig[1:3, 1L]))), 1e-9)
  expect_close(found$q, unname(peer$ind$dist^2 - rowSums(peer$ind$coord^2)), 1e-9)
})

test_that("the limits of T-squared are the beta, F and chi-squared quantiles", {
  fit <- pca(USArrests, 2L)
  expect_close(distances(fit, level = 0.9)$t2_limit[[1L]], 49^2 / 50 * qbeta(0.9, 1, 47 / 2))
  expect_close(distances(fit, USArrests)$t2_limit[[1L]], 2 * 49 * 51 / (50 * 48) * qf(0.95, 2, 48))
  known <- pca(covmat = cov(USArrests), k = 2L, center = colMeans(USArrests))
  expect_close(distances(known, USArrests)$t2_limit[[1L]], qchisq(0.95, 2))
  expect_identical(distances(update(fit, denominator = "n"))$outlier, distances(fit)$outlier)
})

test_that("each limit covers about `level` of normal rows, fitted or new, tall or wide", {
  for (shape in list(c(300L, 10L), c(40L, 200L))) {
    n <- shape[[1L]]
    spread <- c(30, 20, 15, rep(1, shape[[2L]] - 3L))
    beyond <- vapply(1:25, function(seed) {
      x <- noise(n + 200L, shape[[2L]], seed) * rep(spread, each = n + 200L)
      fit <- pca(x[1:n, ], 3L)
      new <- x[-(1:n), ]
      scoreless <- pca(x[1:n, ], 3L, retx = FALSE)
      tables <- list(distances(fit), distances(fit, new), distances(scoreless, new))
      unlist(lapply(tables, function(d) c(mean(d$t2 > d$t2_limit), mean(d$q > d$q_limit))))
    }, double(6L))
    rates <- rowMeans(beyond)
    expect_lt(max(rates), 0.075)
    # With no scores, the spread of a wide fit's eigenvalues makes the limit of Q cautious.
    expect_gt(min(rates[1:5]), 0.02)
  }
})

test_that("one gross outlier is flagged, and does not get the other rows flagged", {
  x <- noise(1000L, 6L) * rep(c(100, 80, 1, 1, 1, 1), each = 1000L)
  x[7L, 5L] <- 100
  found <- distances(pca(x, 2L))
  expect_identical(which.max(found$q), 7L)
  expect_true(found$outlier[[7L]])
  expect_lt(mean(found$q > found$q_limit), 0.06)
})

test_that("components with no variance count towards Q, and rounding flags nothing", {
  x <- with_spectrum(30L, 5L, c(2, 1))
  fit <- pca(x)
  expect_close(distances(fit), distances(pca(x, 2L)), 1e-9)
  expect_identical(distances(fit)$q, double(30L))
  off_plane <- distances(fit, rbind(x[1L, ], x[1L, ] + 0.01 * fit$rotation[, 5L]))
  expect_close(off_plane$q, c(0, 1e-4), 1e-9)
  expect_identical(off_plane$q > off_plane$q_limit, c(FALSE, TRUE))
  expect_close(distances(pca(covmat = cov(x), center = FALSE), x)$t2, distances(fit)$t2, 1e-9)
  expect_false(any(distances(pca(food_ratings))$outlier))
  expect_identical(distances(pca(food_ratings), food_ratings + 1)$q_limit, rep(Inf, 4L))
  expect_false(any(distances(pca(matrix(1, 3L, 2L)))$outlier))
})

test_that("rows keep their place in the data, and repeated names are made unique", {
  x <- replace(noise(5L, 2L), 2L, NA)
  expect_identical(rownames(distances(pca(x, na.action = na.omit))), c("1", "3", "4", "5"))
  rownames(x) <- c("a", "b", "a", NA, "")
  expect_identical(rownames(distances(pca(x, na.action = na.omit))), c("a", "a.1", "4", "5"))
})

test_that("distances refuse what they can't give", {
  fit <- pca(USArrests, 2L)
  expect_refusal(distances(prcomp(USArrests)), "argument", "`fit`")
  expect_refusal(distances(fit, k = 3L), "argument", "`k`")
  expect_refusal(distances(fit, level = 95), "argument", "`level`")
  expect_refusal(distances(fit, USArrests, levle = 0.9), "argument", "Did you mean `level`?")
  expect_refusal(distances(fit, USArrests, whiten = TRUE), "argument", "`whiten`")
  expect_refusal(distances(fit, na.action = na.omit), "argument", "only to `newdata`")
  expect_refusal(distances(pca(USArrests, retx = FALSE)), "fit", "no scores")
  expect_refusal(distances(pca(covmat = cov(USArrests)), USArrests), "fit", "means are unknown")
})

test_that("whitened scores have unit covariance, and their squares sum to T-squared", {
  x <- measurements(50L, 6L)
  fit <- pca(x, 3L, scale. = TRUE)
  white <- predict(fit, x, whiten = TRUE)
  expect_close(unname(cov(white)), diag(3L), 1e-9)
  expect_close(predict(fit, whiten = TRUE), white, 1e-9)
  expect_close(unname(rowSums(white^2)), distances(fit)$t2, 1e-9)
  expect_refusal(predict(pca(food_ratings), whiten = TRUE), "fit", "PC4")
})
