test_that("the scree plot shows true shares, of the variance or of the singular values", {
  fit <- pca(with_spectrum(20L, 4L, 4:1))
  expect_close(layer_of(figure_of(fit, "scree", share = "singular"), "bars")$y, c(40, 30, 20, 10))
  fit <- pca(with_spectrum(20L, 4L, 4:1), 2L)
  fit$sdev <- fit$sdev[1:2]
  expect_close(layer_of(figure_of(fit, "scree"), "paths")$y, c(16, 25) / 0.3)
  expect_refusal(plot(fit, share = "singular"), "fit", "`rank.`")
  expect_identical(figure_of(fit, "scores")$panels[[1L]]$xlab, "PC1 (53.3%)")
})

test_that("scores show any two components, or every pair of more", {
  fit <- pca(USArrests)
  points <- layer_of(figure_of(fit, "scores", components = c(3L, 1L)), "points")
  expect_close(cbind(points$x, points$y), unname(fit$x[, c(3L, 1L)]))
  grid <- figure_of(fit, "scores", components = 1:4)
  expect_length(grid$panels, 6L)
  expect_close(layer_of(grid, "points", 6L)$y, unname(fit$x[, 4L]))
  expect_refusal(plot(fit, "scores", components = c(1L, 1L)), "argument", "`components`")
  expect_refusal(plot(pca(food_ratings), "scores", components = 3:4), "fit", "PC4")
})

test_that("colours and labels stay with their rows when some are dropped or reordered", {
  complete <- complete.cases(airquality)
  for (action in c(na.omit, na.exclude)) {
    figure <- figure_of(pca(airquality, na.action = action), "scores", color = airquality$Month,
                        labels = replace(rep(NA, 153L), 7L, "seventh"))
    points <- layer_of(figure, "points")
    expect_equal(points$value, airquality$Month[complete])
    expect_identical(layer_of(figure, "labels")$x, points$x[[5L]])
  }
  fit <- pca(USArrests)
  regions <- rev(stats::setNames(state.region, state.name))
  points <- layer_of(figure_of(fit, "scores", colour = regions), "points")
  expect_identical(points$value, state.region)
  expect_refusal(plot(fit, "scores", colour = 1:3), "argument", "50 values")
  expect_refusal(plot(fit, "scores", colour = "Region"), "argument", "`data`")
  expect_refusal(plot(fit, "scores", colour = "Region", data = USArrests), "argument", "column")
})

test_that("groups have distinct marks, with colours from Okabe and Ito", {
  expect_true(all(inks %in% grDevices::palette.colors(palette = "Okabe-Ito")))
  key <- colour_key(c(letters, NA), NULL, NULL, TRUE)
  expect_identical(anyDuplicated(paste(key$colours, key$shapes)), 0L)
  expect_identical(key_colours(key, key$values)[[27L]], "grey65")
  named <- colour_key(c("a", "b"), c(b = "red", a = "blue"), NULL, TRUE)
  expect_identical(named$colours, c("blue", "red"))
  expect_refusal(plot(pca(iris[1:4]), "scores", colour = paste(1:150)), "argument", "150 groups")
})

test_that("an ellipse lies at its group's chi-squared distance", {
  fit <- pca(iris[1:4], 2L)
  outlines <- layer_of(figure_of(fit, "scores", colour = iris$Species, ellipse = 0.9), "paths")
  own <- fit$x[iris$Species == "virginica", ]
  outline <- as.matrix(outlines[outlines$value == "virginica", c("x", "y")])
  expect_close(unname(mahalanobis(outline, colMeans(own), cov(own))), rep(qchisq(0.9, 2), 101L))
})

test_that("many rows become few points, which keep outliers and the groups' proportions", {
  x <- noise(200000L, 2L) * rep(2:1, each = 200000L)
  x[123L, ] <- c(0, 9)
  groups <- rep(c("a", "b"), c(150000L, 50000L))
  fit <- pca(x)
  withr::local_seed(1L)
  seed <- .Random.seed
  points <- layer_of(figure_of(fit, "scores", colour = groups), "points")
  expect_identical(.Random.seed, seed)
  expect_lt(nrow(points), 15000L)
  expect_true(123L %in% points$row)
  expect_close(points$x, fit$x[points$row, 1L])
  expect_close(mean(points$value == "a"), 0.75, 0.03)
  zoomed <- layer_of(figure_of(fit, "scores", xlim = c(0, 0.2), ylim = c(0, 0.2)), "points")
  inside <- function(x, y) sum(x > 0 & x < 0.2 & y > 0 & y < 0.2)
  expect_gt(inside(zoomed$x, zoomed$y), 0.95 * inside(fit$x[, 1L], fit$x[, 2L]))
})

test_that("loadings, circles and biplots keep the strongest of many variables", {
  x <- measurements(20L, 5000L)
  fit <- pca(x, 2L)
  strongest <- function(size) order(size, decreasing = TRUE)[1:5]
  bars <- layer_of(figure_of(fit, "loadings", top = 5L), "bars", 2L)
  expect_identical(bars$variable, colnames(x)[strongest(abs(fit$rotation[, 2L]))])
  correlations <- unname(cor(x, fit$x))
  arrows <- layer_of(figure_of(fit, "loadings", circle = TRUE, top = 5L), "arrows")
  expect_close(cbind(arrows$x, arrows$y), correlations[strongest(rowSums(correlations^2)), ], 1e-9)
  biplot <- figure_of(fit, "biplot", top = 5L)
  expect_identical(biplot$note, "The strongest 5 of 5,000 variables.")
  expect_length(drawing(biplot(fit))("C_arrows")[[1L]][[3L]], 30L)

  # Points times arrows are the data within the plane, up to one factor.
  arrows <- layer_of(biplot, "arrows")
  product <- tcrossprod(as.matrix(layer_of(biplot, "points")[1:2]), as.matrix(arrows[1:2]))
  plane <- tcrossprod(fit$x, fit$rotation[arrows$label, ])
  expect_close(c(product / max(product)), c(plane / max(plane)), 1e-9)
})

test_that("the distances plot shows distances(), and leaves a whole fit some residual", {
  fit <- pca(USArrests, scale. = TRUE)
  expected <- distances(fit, k = 2L)
  figure <- figure_of(fit, "distances")
  expect_identical(layer_of(figure, "points")$y, expected$q)
  limits <- c(x = expected$t2_limit[[1L]], y = expected$q_limit[[1L]])
  expect_identical(unlist(layer_of(figure, "rules")), limits)
  expect_setequal(layer_of(figure, "labels")$label, rownames(expected)[expected$outlier])
})
