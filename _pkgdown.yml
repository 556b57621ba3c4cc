destination: site
template:
  bootstrap: 5

reference:
- title: Fit components
  contents:
  - pca
  - print.prism_pca
- title: Apply a fit
  contents:
  - predict.prism_pca
  - reconstruct
  - fitted.prism_pca
- title: Understand a fit
  contents:
  - explained_variance
  - contributions
  - distances
- title: Plot and report
  contents:
  - plot.prism_pca
  - biplot.prism_pca
  - autoplot.prism_pca
  - pca_report
- title: Work with other packages
  contents:
  - tidy.prism_pca
  - as_factoextra
- title: Centre data and find covariances
  contents:
  - center
  - covariance
- title: Work beyond memory
  contents:
  - large-data
  - spark
  - moments
- title: Estimate with many variables
  contents:
  - choose_rank
  - plot.prism_rank
  - spikes
  - shrink_covariance
  - shrink_mean
  - gaussian_fit
- title: Regress
  contents:
  - pc_regression
  - total_least_squares
  - predict.prism_regression
  - summary.prism_regression
  - plot.prism_regression
- title: Map neighbours
  contents:
  - tsne
  - predict.prism_tsne
  - plot.prism_tsne
  - print.prism_tsne
- title: Use a kernel or a random map
  contents:
  - kernel_pca
  - predict.prism_kernel_pca
  - plot.prism_kernel_pca
  - random_projection
  - jl_dimension
  - predict.prism_projection
  - plot.prism_projection
- title: Settings and data
  contents:
  - prismpca-package
  - instruction_set
  - food_ratings

# docs/ holds pages that pkgdown must not overwrite.
destination: site
