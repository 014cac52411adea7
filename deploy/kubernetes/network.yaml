# Anyone may reach the API's port. Metrics are for the namespace that Prometheus runs in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nightshift
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: nightshift}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8080}]
    - ports: [{port: 9464}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
