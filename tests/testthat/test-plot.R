test_that("the scree plot draws shares of the total variance, and their running total", {
  fit <- pca(with_spectrum(20L, 4L, sqrt(4:1)), 2L)
  drawn <- drawing(expect_identical(expect_invisible(plot(fit)), fit))
  expect_close(c(drawn("C_rect")[[1L]][[4L]]), c(40, 30, 20, 10))
  expect_close(drawn("C_plotXY")[[1L]][[1L]]$y, c(40, 70, 90, 100))
})

test_that("npcs and graphical parameters reach the plot", {
  drawn <- drawing(plot(pca(mtcars), npcs = 3L, col = "red", main = "Cars", xlab = "Axis"))
  expect_length(drawn("C_rect")[[1L]][[4L]], 3L)
  expect_true(all(c("red", "Cars", "Axis") %in% unlist(c(drawn("C_rect"), drawn("C_title")))))
})

test_that("prcomp's types of plot draw the variances", {
  fit <- pca(USArrests)
  expect_close(c(drawing(plot(fit, type = "barplot"))("C_rect")[[1L]][[4L]]), fit$sdev^2)
  expect_close(c(drawing(screeplot(fit))("C_rect")[[1L]][[4L]]), fit$sdev^2)
  for (type in c("lines", "l")) {
    expect_close(drawing(plot(fit, type = type))("C_plotXY")[[1L]][[1L]]$y, fit$sdev^2)
  }
})

test_that("a biplot is the same as prcomp's", {
  found <- drawing(biplot(pca(USArrests, scale. = TRUE), choices = 2:3, scale = 0.5))
  expected <- drawing(biplot(signed_prcomp(USArrests, scale. = TRUE), choices = 2:3, scale = 0.5))
  expect_length(found("C_text"), 2L)
  expect_close(found("C_text"), expected("C_text"))
  expect_close(found("C_arrows"), expected("C_arrows"))
})

test_that("a biplot leaves out the rows that na.exclude keeps as NA", {
  drawn <- drawing(biplot(pca(airquality, scale. = TRUE, na.action = na.exclude), scale = 0))
  expected <- signed_prcomp(na.omit(airquality), scale. = TRUE)$x[, 1L]
  expect_close(unname(c(na.omit(drawn("C_text")[[1L]][[1L]]$x))), unname(expected))
})

test_that("a plot that can't be drawn is an error that says why", {
  fit <- pca(USArrests, 2L)
  expect_refusal(plot(fit, type = "pie"), "argument", "`type`")
  expect_refusal(plot(fit, npcs = 0L), "argument", "`npcs`")
  expect_refusal(biplot(fit, choices = 2:3), "argument", "`choices`")
  expect_refusal(biplot(pca(USArrests, 1L)), "fit", "two components")
  expect_refusal(biplot(pca(USArrests, retx = FALSE)), "fit", "no scores")
  expect_refusal(biplot(pca(cbind(1:3, 0))), "fit", "no variance")
})

test_that("scree plots take the arguments that they take for a prcomp", {
  fit <- pca(cbind(USArrests, again = USArrests$Rape))
  variances <- prcomp(cbind(USArrests, USArrests$Rape))$sdev[1:4]^2
  drawn <- drawing(plot(fit, type = "lines", log = "y"))
  expect_close(drawn("C_plotXY")[[1L]][[1L]]$y, variances)
  expect_identical(drawn("C_plot_window")[[1L]][[3L]], "y")
  bars <- drawing(plot(fit, npcs = 3L, horiz = TRUE, border = "red"))("C_rect")[[1L]]
  expect_close(bars[[3L]], variances[1:3])
  expect_refusal(drawing(plot(fit, log = "y", npc = 2L)), "argument", "`npcs`")
  expect_refusal(drawing(plot(fit, "scores", log = "y")), "argument", "`log`")
})

test_that("`bg` fills the points, and other base arguments keep their meaning", {
  fit <- pca(iris[1:4])
  fills <- c("red", "green", "blue")[iris$Species]
  points <- drawing(plot(fit, "scores", pch = 21L, bg = fills, asp = NA))("C_plotXY")[[1L]]
  expect_identical(points[[6L]], fills)
  expect_identical(drawing(biplot(fit, scale = FALSE))("C_text"),
                   drawing(biplot(fit, scale = 0))("C_text"))
  expect_refusal(drawing(plot(fit, "scores", cex = "a")), "argument", "`cex`")
})

test_that("the worst Q is labelled, however many rows are far out in T-squared", {
  x <- spiked(200, 400, c(900, 400))
  x[1:6, ] <- x[1:6, ] + outer(c(-1, 1, -1, 1, -1, 1) * 300, attr(x, "axes")[, 1L])
  x[7L, ] <- 1.4 * noise(1, 400, 3L)
  figure <- figure_of(pca(x, 2L), "distances", top = 3L)
  expect_true("7" %in% layer_of(figure, "labels")$label)
})
