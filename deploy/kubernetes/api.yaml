apiVersion: apps/v1
kind: Deployment
metadata:
  name: nightshift-api
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: api}
  template:
    metadata:
      labels: {app.kubernetes.io/component: api}
    spec:
      # The pause below, 15 s for the requests in hand, and 5 s to flush traces.
      terminationGracePeriodSeconds: 30
      containers:
        - name: nightshift
          args: [api]
          ports:
            - {name: http, containerPort: 8080}
          # Requests keep arriving until every proxy has heard that the pod is going.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: nightshift-api
spec:
  selector: {app.kubernetes.io/component: api}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: nightshift-api
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: nightshift-api}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nightshift-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: api}
