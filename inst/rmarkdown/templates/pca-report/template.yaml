name: PCA report
description: A principal component analysis of a data frame, as one HTML page.
create_dir: false
