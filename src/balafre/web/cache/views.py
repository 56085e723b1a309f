from balafre.table.views import CachedViews as CachedViews
