site_name: shapeshift
site_description: Fast, strict serialization of ordinary Python classes
site_dir: build/site
theme: {name: readthedocs, navigation_depth: 3, highlightjs: false}
exclude_docs: |
  /bencode/
  /demo.py
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions: [tables, toc, pymdownx.superfences, {pymdownx.highlight: {use_pygments: true, noclasses: true}}]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [build/stage]
          options:
            allow_inspection: false
            docstring_style: null
            filters: ["!^_", "!^TYPE_CHECKING$"]
            heading_level: 2
            merge_init_into_class: true
            preload_modules: [json]
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
nav:
  - index.md
  - Guides:
      - web-service.md
      - configuration.md
      - saved-state.md
      - large-data.md
      - authoring.md
      - compiled-formats.md
      - recipes.md
      - migrating.md
  - Reference:
      - serializers.md
      - options.md
      - errors.md
      - types.md
      - classes.md
      - members.md
      - unions.md
      - constraints.md
      - coercion.md
      - libraries.md
      - converters.md
      - graphs.md
      - schema.md
      - files.md
      - plain-data.md
      - streaming.md
      - tables.md
      - drop-in.md
      - cli.md
  - Formats:
      - formats/json.md
      - formats/msgpack.md
      - formats/cbor.md
      - formats/ubjson.md
      - formats/yaml.md
      - formats/toml.md
      - formats/taml.md
  - API:
      - api/shapeshift.md
      - api/formats.md
      - api/tools.md
      - api/authoring.md
  - The project:
      - performance.md
      - security.md
      - platforms.md
      - contributing.md
