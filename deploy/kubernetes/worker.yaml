apiVersion: apps/v1
kind: Deployment
metadata:
  name: nightshift-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      # Past NIGHTSHIFT_SHUTDOWN_SECONDS, so that a tool call that was sent can return. An idle worker stops at once.
      terminationGracePeriodSeconds: 660
      containers:
        - name: nightshift
          args: [worker]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 4Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: nightshift-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: nightshift-worker}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nightshift-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
