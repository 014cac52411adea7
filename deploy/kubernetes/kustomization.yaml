# A base to build on: docs/deployment.md shows the overlay and the Secret that it needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, worker.yaml, network.yaml]
patches:
  - path: pod.yaml
    target: {kind: Deployment}
labels:
  - pairs: {app.kubernetes.io/name: nightshift}
    includeSelectors: true
configMapGenerator:
  - name: nightshift
    literals:
      - TEMPORAL_NAMESPACE=nightshift
      - NIGHTSHIFT_SHUTDOWN_SECONDS=630
