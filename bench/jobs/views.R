# Diagnostics and plots of large fits, beside factoextra. R/topics/views.R defines the tasks.

five <- list(k = 5)

group(
  "views",
  job("distances-tall", dense(1000000, 20), "distances", five),
  job("distances-broad", dense(20000, 4000), "distances", five),
  job("contributions-wide", dense(500, 50000), "contributions", five),
  job("plot-scree", dense(1000000, 20), "plot_scree", five),
  job("plot-scores", dense(1000000, 20), "plot_scores", five),
  job("plot-distances", dense(1000000, 20), "plot_distances", five, peers = character()),
  job("plot-loadings", dense(500, 50000), "plot_loadings", five),
  job("plot-biplot", dense(500, 50000), "plot_biplot", five)
)
