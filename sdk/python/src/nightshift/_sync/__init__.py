# Code generated from _async/__init__.py by `.ci/sdks generate`. DO NOT EDIT.
