# Draws the picture in the README: Rscript overview.R [overview.png]

library(prismpca)

flowers <- pca(iris[1:4], scale. = TRUE)
states <- pca(USArrests, scale. = TRUE)

png(c(commandArgs(trailingOnly = TRUE), "overview.png")[1], width = 1500, height = 460, res = 100)
par(mfrow = c(1, 3), cex = 1, mar = c(4.2, 4.2, 1.5, 1))
plot(flowers)
plot(flowers, "biplot", colour = iris$Species, ellipse = TRUE)
plot(states, "distances", k = 2)
invisible(dev.off())
