every_plot <- list(
  list("scree"), list("scores", ellipse = TRUE), list("scores", components = 1:3), list("loadings"),
  list("loadings", circle = TRUE), list("biplot"), list("distances"), list("barplot"),
  list("lines"), list("images", show = c("samples", "mean", "components", "rebuild"))
)

test_that("every type draws every kind of fit, without a warning", {
  for (case in varied_fits()) {
    for (call in every_plot) expect_silent(drawing(do.call(plot, c(list(case$fit), call))))
    expect_silent(drawing(biplot(case$fit)))
  }
})

test_that("a fit with no scores draws what needs none, and refuses the rest", {
  x <- measurements(20L, 9L)
  for (fit in list(pca(x, 3L, retx = FALSE), pca(covmat = cov.wt(x), k = 3L))) {
    for (type in c("scree", "loadings", "images")) expect_silent(drawing(plot(fit, type)))
    expect_silent(drawing(plot(fit, "distances", newdata = x)))
    for (type in c("scores", "biplot", "distances")) {
      expect_refusal(plot(fit, type), "fit", "no scores")
    }
  }
})

test_that("each plot fills one figure, and restores the settings even after an error", {
  fit <- pca(measurements(20L, 9L))
  drawing({
    par(mfrow = c(2L, 6L), mar = c(2, 2, 1, 1), cex = 0.4, col = "blue")
    plot.new()
    settings <- function() {
      all <- par(no.readonly = TRUE)
      all[setdiff(names(all), c("usr", "xaxp", "yaxp", "fig", "mfg"))]
    }
    before <- settings()
    for (i in seq_along(every_plot)) {
      do.call(plot, c(list(fit), every_plot[[i]], fg = "red", cex.lab = 0.5))
      expect_equal(settings(), before)
      expect_identical(par("mfg")[1:2], c(i %/% 6L, i %% 6L) + 1L)
    }
    expect_error(plot(fit, "scores", pch = list(1)))
    expect_equal(settings(), before)
  })
})

test_that("what is added to a plot with a legend lands in the right place", {
  drawing({
    plot(pca(iris[1:4]), "scores", colour = iris$Species, mar = c(4, 4, 2, 9))
    expect_close(grconvertX(par("usr")[[2L]], "user", "inches"), 7 - 9 * 0.2)
  })
})

test_that("names are drawn as the text that they are", {
  fit <- pca(stats::setNames(food_ratings, hostile_names))
  texts <- function(...) lapply(drawing(plot(fit, ...))("C_text"), `[[`, 2L)
  expect_setequal(texts("loadings", circle = TRUE)[[1L]], hostile_names)
  expect_true(list(sort(hostile_names)) %in% texts("scores", colour = hostile_names))
  expect_identical(drawable(c("a\nb", strrep("x", 99L)), 8L), c("a b", "xxxxx..."))
  expect_true(validUTF8(drawable("caf\xe9")))
})

test_that("col and pch follow the rows that were kept", {
  fit <- pca(airquality, na.action = na.omit)
  points <- drawing(plot(fit, "scores", pch = airquality$Month))("C_plotXY")[[1L]]
  expect_identical(points[[3L]], na.omit(airquality)$Month)
})

test_that("labels never overlap, and stay inside the panel", {
  labels <- data.frame(x = noise(200L, 1L), y = noise(200L, 1L, 2L), reach = 2L)
  placed <- place_labels(labels, labels, c(-3, 3, -3, 3), c(6, 6), rep(0.5, 200L), 0.1)
  expect_gt(nrow(placed), 100L)
  expect_true(all(dist(placed$label_x) >= 0.5 | dist(placed$label_y) >= 0.1 - 1e-12))
  expect_lte(max(abs(placed$label_x)), 2.75)
})

test_that("an argument that the type does not take is an error", {
  fit <- pca(USArrests)
  expect_refusal(plot(fit, "scores", elipse = TRUE), "argument", "Did you mean `ellipse`?")
  expect_refusal(plot(fit, "scree", colour = 1:50), "argument", "`colour`")
  expect_refusal(plot(fit, "scores", 1:2), "argument", "unnamed")
  expect_refusal(plot(fit, "scores", xlim = 1), "argument", "`xlim`")
  expect_refusal(plot(fit, col = "rde"), "argument", "`col`")
  expect_refusal(biplot(fit, colour = 1:50), "argument", "`colour`")
})
